"""Generated models, written as catalogs and as plain Python."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

INPUTS = ("x0", "x1", "x2")
_LAYER = 36


class Rule(NamedTuple):
    name: str
    formula: str
    python: str  # with `larger` and `choose` left to be defined for numbers or for arrays


def make_rules(count: int, seed: int = 1) -> list[Rule]:
    """Rules in layers. Eight in ten are linear, and the others have a floor or a branch."""
    chance = random.Random(seed)
    names, rules = list(INPUTS), []
    for number in range(count - 1):
        layer_start = len(INPUTS) + number // _LAYER * _LAYER
        one = names[max(len(names) - _LAYER, 0) if number >= _LAYER else number % len(INPUTS)]
        other = chance.choice(names[:layer_start])
        weight = round(chance.uniform(0.2, 0.7), 3)
        straight = f"{weight} * {one} + {round(0.97 - weight, 3)} * {other} + 1.5"
        crossed = f"{weight} * {other} + {round(0.97 - weight, 3)} * {one} + 1.5"
        forms = {
            0: (f"max({straight}, 40)", f"larger({straight}, 40)"),
            1: (
                f"if({one} > {other}, {straight}, {crossed})",
                f"choose({one} > {other}, {straight}, {crossed})",
            ),
        }
        names.append(f"v{number}")
        rules.append(Rule(names[-1], *forms.get(chance.randrange(10), (straight, straight))))
    total = " + ".join(names[-_LAYER:])
    return [*rules, Rule("result", total, total)]


def write_model(folder: Path, rules: list[Rule], amendments: int = 0) -> Path:
    """Write a catalog and a design, and return the design's path. An amendment scales one rule."""
    lines = ['[catalog]\nid = "generated"\n\n[kind.model]']
    lines += [f"input.{name} = {{ default = {40 + 15 * n} }}" for n, name in enumerate(INPUTS)]
    lines += [f'value.{rule.name} = "{rule.formula}"' for rule in rules]
    for number, rule in enumerate(random.Random(2).sample(rules, amendments)):
        lines.append(f'[amendment.a{number}]\nset."model.{rule.name}" = "previous * 1.01"')
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "generated.toml").write_text("\n".join(lines), encoding="utf-8")
    design = folder / "design.toml"
    design.write_text('kind = "model"\nrules = ["./generated.toml"]\n', encoding="utf-8")
    return design


def as_python(rules: list[Rule], larger: Any, choose: Any) -> Callable[..., Any]:
    body = "".join(f"    {rule.name} = {rule.python}\n" for rule in rules)
    names = {"larger": larger, "choose": choose}
    exec(f"def evaluate({', '.join(INPUTS)}):\n{body}    return result", names)
    evaluate: Callable[..., Any] = names["evaluate"]
    return evaluate
