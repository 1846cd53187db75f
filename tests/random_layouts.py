"""One piece of data in any of TOML's layouts, with comments everywhere.

A comment that stands by something says what its keys are. One that stands apart says "free".
"""

import itertools
import json
import re

_numbers = itertools.count()


def comments_in(text):
    return re.findall(r"# c\d+ [^\r\n]*", text)


def _key(words):
    return ".".join(w if re.fullmatch(r"[\w-]+", w, re.ASCII) else json.dumps(w) for w in words)


def _is_tables(value):
    return isinstance(value, list) and value and all(isinstance(each, dict) for each in value)


class _Layout:
    def __init__(self, dice, about):
        self.dice, self.about = dice, about
        self.styles = dice.choice(
            [["heading"], ["heading"] * 4 + ["dotted", "inline"], ["heading", "dotted", "inline"]]
        )

    def comment(self, keys):
        return f"# c{next(_numbers)} {self.about(keys)}"

    def beside(self, keys):
        return f"  {self.comment(keys)}" if self.dice.random() < 0.4 else ""

    def above(self, keys, chance=0.3):
        return [self.comment(keys)] if self.dice.random() < chance else []

    def value(self, keys, value, may_spread=True):
        if isinstance(value, dict):
            pairs = [
                f"{_key(words)} = {self.value((*keys, *words), inner, False)}"
                for key in value
                for words, inner in self.flat((key,), value[key], self.dice.random() < 0.3)
            ]
            return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
        if not isinstance(value, list):
            return json.dumps(value)
        items = [self.value((*keys, n), each, False) for n, each in enumerate(value)]
        if not (may_spread and items and self.dice.random() < 0.5):
            return f"[{', '.join(items)}]"
        commas = [","] * (len(items) - 1) + [self.dice.choice([",", ""])]
        lines = (f"    {e}{commas[n]}{self.beside((*keys, n))}\n" for n, e in enumerate(items))
        return f"[{self.beside(keys)}\n{''.join(lines)}]"

    def flat(self, words, value, is_dotted):
        if not (is_dotted and isinstance(value, dict) and value):
            return [(words, value)]
        return [pair for key in value for pair in self.flat((*words, key), value[key], True)]

    def sections(self, keys, table):
        """Its own section, and then those of all that is in it. Each is a list of lines."""
        lines, last_lines, inner, late = [], [], [], []
        for key, value in table.items():
            is_table = isinstance(value, dict) or _is_tables(value)
            style = self.dice.choice(self.styles) if is_table else "inline"
            if style == "heading" and isinstance(value, dict):
                first, *rest = self.sections((*keys, key), value)
                is_put_off = rest[1:] and self.dice.random() < 0.3 and "[[" not in str(rest)
                inner += [first, *rest[: -1 if is_put_off else None]]
                late += rest[-1:] if is_put_off else []
            elif style == "heading":
                for number, item in enumerate(value):
                    inner += self.sections((*keys, key, number), item)
            else:
                pairs = self.flat((key,), value, style == "dotted")
                together = self.dice.choice([1, len(pairs)])  # the rest come after other keys
                for number, (words, each) in enumerate(pairs):
                    at, found = (*keys, *words), lines if number < together else last_lines
                    found += self.above(at, 0.15)
                    found.append(f"{_key(words)} = {self.value(at, each)}{self.beside(at)}")
        lines += last_lines
        if not keys:
            return [lines, *inner, *late]
        name = _key([key for key in keys if isinstance(key, str)])
        heading = f"[[{name}]]" if isinstance(keys[-1], int) else f"[{name}]"
        if inner and not lines and isinstance(keys[-1], str) and self.dice.random() < 0.7:
            return [*inner, *late]
        return [[*self.above(keys, 0.5), heading + self.beside(keys), *lines], *inner, *late]


def laid_out(data, dice, about=lambda keys: ".".join(map(str, keys))):
    text = f"# c{next(_numbers)} free\n\n"
    for lines in filter(None, _Layout(dice, about).sections((), data)):
        free = f"\n# c{next(_numbers)} free\n\n"
        text += "\n".join(lines) + "\n" + dice.choice(["\n", "\n", "\n", "\n\n", "", free])
    return text


def as_saved(text, dice):
    """With a byte-order mark and Windows' line ends, or without; and perhaps no last one."""
    text = text.rstrip("\n") if dice.random() < 0.2 else text
    is_from_windows = dice.random() < 0.25
    return ("\ufeff" + text.replace("\n", "\r\n") if is_from_windows else text).encode()
