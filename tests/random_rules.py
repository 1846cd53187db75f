"""Random catalogs, with branches, clamps, steps, tables, loops and amendments."""

import random

TABLE = """
[table.band]
by = "up to"
columns = { size = "number" }
rows.5 = [1]
rows.20 = [3]
rows.more = [4]
"""


def formula(chance, names):
    """Rising, but slower than its operands, so that any loop settles."""
    a, b = chance.choice(names), chance.choice(names)
    k, c = chance.choice([0.1, 0.25, 0.4]), chance.randint(1, 9)
    return chance.choice(
        [
            f"{k} * {a} + {k} * {b} + {c}",
            f"max({k} * {a}, {c})",
            f"min({k} * {a} + {b} / 2, {c * 3})",
            f"if({a} > {c}, {k} * {b} + {c}, {k} * {b})",
            f"band[{a}].size + {k} * {b}",
            f"floor({k} * {a}) + {c}",
            f"sqrt({a} + {c})",
        ]
    )


def random_game(seed, amendments=0):
    """The members of a `thing`, then its table and amendments; and the names of its values."""
    chance = random.Random(seed)
    values = [f"v{n}" for n in range(chance.randint(3, 9))]
    lines = ["input.p = { default = 3 }", "input.q = { default = 12 }"]
    for number, name in enumerate(values):
        reach = values if chance.random() < 0.3 else values[:number]
        lines.append(f'value.{name} = "{formula(chance, ["p", "q", *reach])}"')
    rest = TABLE
    for number in range(amendments):
        target = chance.choice(values)
        edit = chance.choice(
            [
                f'set."thing.{target}" = "previous + {chance.randint(0, 3)}"',
                f'set."thing.{target}" = "{formula(chance, ["p", "q", *values])}"',
                f'set."band.more.size" = {chance.randint(4, 6)}',
                f'set."thing.p" = {chance.randint(1, 30)}',
            ]
        )
        rest += f"[amendment.a{number}]\n{edit}\n"
    return lines, rest, values
