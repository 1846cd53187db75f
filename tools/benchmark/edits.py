"""What a GM waits for just after changing something, beside another copy of the program."""

import itertools
from collections.abc import Callable
from pathlib import Path

from wainwright.tools.benchmark.timing import Cost, Installation, Measures, command, timed

PREVIEWED = 30
_EDITS = 41

# It asks as the page does, in a process that has been set up as for any command.
_FILL_VARIANTS = """
import contextlib, re, time
with contextlib.suppress(SystemExit):
    exec({start!r})
from wainwright.tools.workbench.app import create_app
client, file = create_app({folder!r}).test_client(), {{"file": "design.toml"}}
client.get("/design", query_string=file)
scripts = "".join(client.get(f"/static/{{name}}.js").text for name in ("regions", "workbench"))
step = int(re.search("EFFECTS_AT_ONCE = ([0-9]+)", scripts)[1])
start = time.perf_counter()
ids = re.findall('data-effect="(.*?)"', client.get("/variants", query_string=file).text)
for at in range(0, len(ids), step):
    some = ",".join(ids[at : at + step])
    assert client.get("/variants/effects", query_string=file | {{"ids": some}}).status_code == 200
print(time.perf_counter() - start)
"""

_EDIT_IN_THE_WORKBENCH = """
import contextlib, statistics, tempfile, time
with contextlib.suppress(SystemExit):
    exec({start!r})
from wainwright.tools.workbench.app import create_app
with tempfile.TemporaryDirectory() as folder:
    client, file, times = create_app(folder).test_client(), {{"file": "{sample}.toml"}}, []
    client.post("/new", json={{"sample": "{sample}"}})
    client.get("/design", query_string=file)
    part, _, name = {path!r}.rpartition(".")
    for figure in {figures!r}:
        start = time.perf_counter()
        stamp = client.get("/stamp", query_string=file).get_json()
        sent = file | stamp | {{"part": part, "name": name, "value": figure}}
        assert client.post("/design/set", json=sent).status_code == 200
        assert client.get("/design", query_string=file | {{"part": part}}).status_code == 200
        times.append(time.perf_counter() - start)
print(statistics.median(times[1:]))
"""


class Scenario:
    """A sample under some rules, with a figure of the design and one of the rules to change."""

    def __init__(self, folder: Path, sample: str, rules: str, vary: str, cell: str) -> None:
        self.folder = folder
        self.design = folder / "design.toml"
        self.house = folder / "house.toml"
        self.rules = rules
        self._sample = sample
        self._input, _, figures = vary.partition("=")
        self._figure = figures.partition("..")[2]
        self.cell = cell
        self._counter = itertools.count(1)
        folder.mkdir()
        self.edit_design()
        self.edit_rule()

    def _new_figure(self) -> str:
        number, _, unit = self._figure.partition(" ")
        return f"{float(number) / 3 + next(self._counter) / 10:.1f} {unit}"

    def edit_in_the_workbench(self, program: Installation) -> Cost:
        """The time from pressing Enter to having the new sheet."""
        figures = [self._new_figure() for _ in range(_EDITS + 1)]
        words = {"start": command("--help"), "sample": self._sample, "path": self._input}
        return program.self_timed(_EDIT_IN_THE_WORKBENCH.format(figures=figures, **words))

    def edit_design(self, path: Path | None = None) -> None:
        figure = self._new_figure()
        lines = [f'from = "{self._sample}"', f"rules = {self.rules.split(',')}"]
        (path or self.design).write_text(
            "\n".join([*lines, f'{self._input} = "{figure}"']), "utf-8"
        )

    def edit_rule(self) -> None:
        heading = f'[catalog]\nid = "house"\nrequires = {self.rules.split(",")}\n'
        rule = f'[amendment.a]\nset."{self.cell}" = "previous * {1 + next(self._counter) / 1000}"'
        self.house.write_text(heading + rule, "utf-8")

    def fleet(self, size: int) -> Path:
        (folder := self.folder / f"fleet-{size}").mkdir()
        for number in range(size):
            self.edit_design(folder / f"d{number}.toml")
        return folder


def after_edits(
    scenario: Scenario, own: Installation, peer: Installation, against: str
) -> Measures:
    """The wait after each sort of edit. `against` is the ruleset to compare the scenario's with."""
    design, both = scenario.design, ("--rules", against, "--rules", scenario.rules)
    rows: list[tuple[str, str, Callable[[], object]]] = [
        (
            "`build`, after editing a house rule",
            command("build", design, "--with", scenario.house),
            scenario.edit_rule,
        ),
        ("`build`, after editing the design", command("build", design), scenario.edit_design),
        ("`blame`, after editing the design", command("blame", design), scenario.edit_design),
        (
            "`compare`, after editing the design",
            command("compare", design, *both),
            scenario.edit_design,
        ),
    ]
    for name, code, edit in rows:
        yield name, own.run(code, 5, edit), peer.name, peer.run(code, 5, edit)

    ours, theirs = map(scenario.edit_in_the_workbench, (own, peer))
    yield "An edit in the workbench, to its new sheet", ours, peer.name, theirs

    fill = _FILL_VARIANTS.format(folder=str(scenario.folder), start=command("--help"))
    yield "The Variants view fills in", own.self_timed(fill), peer.name, peer.self_timed(fill)


def fleet_preview(scenario: Scenario) -> Cost:
    """The time from the last key typed to the figures of the last design that has the rule."""
    from wainwright.tools.workbench.app import create_app

    client, amounts = create_app(str(scenario.fleet(PREVIEWED))).test_client(), itertools.count(10)

    def post(**fields: object) -> bool:
        stamp = client.get("/stamp").get_json()
        sent = {**stamp, "address": scenario.cell, "way": "more", **fields}
        answer = client.post("/rules/change", json=sent)
        if answer.status_code != 200:
            raise SystemExit("The workbench refused a house rule.")
        return bool(answer.get_json().get("again"))

    def preview() -> None:
        amount = next(amounts)
        while post(formula=amount, preview=1):
            pass

    post(formula=5, adopt="on")
    return timed(preview, 3)
