"""Each message, pinned whole."""

import textwrap
from pathlib import Path

import pytest

from support import catalog, wain, write

pytestmark = pytest.mark.usefixtures("river")


def cases(text):
    pairs = [textwrap.dedent(case).strip("\n").split("\n--\n") for case in text.split("\n\n")]
    return [pytest.param(given, said, id=given.split("\n")[-1][:50]) for given, said in pairs]


AMENDMENTS = """
set."barge.keel" = "0.2 * area"
--
error: house.toml:5: "keel" is a volume, but this gives an area
  5 | set."barge.keel" = "0.2 * area"
    |                     ^^^^^^^^^^ sf, where cf is wanted
  "keel" is declared at barge.toml:22

set."barge.keal" = "1 cf"
--
error: house.toml:5: "barge" has no member "keal" to set
  5 | set."barge.keal" = "1 cf"
    | ^^^^^^^^^^^^^^^^
  did you mean "keel"?
  to make a new one, write it under add.barge

set."timbre.oak.cost" = 1
--
error: house.toml:5: there is no kind or table "timbre"
  5 | set."timbre.oak.cost" = 1
    | ^^^^^^^^^^^^^^^^^^^^^
  did you mean "timber"?

set."timber.oka.cost" = 1
--
error: house.toml:5: "timber" has no row "oka"
  5 | set."timber.oka.cost" = 1
    | ^^^^^^^^^^^^^^^^^^^^^
  did you mean "oak"?

set."timber.oak.cost" = "6 lb/sf"
--
error: house.toml:5: "timber.cost" is a figure in $/sf, but this gives a figure in lb/sf
  5 | set."timber.oak.cost" = "6 lb/sf"
    |                          ^^^^^^^ lb/sf, where $/sf is wanted
  give a figure in $/sf, such as $10/sf

set."barge.push" = 200
--
error: house.toml:5: "push" is a force, but this gives a plain number
  5 | set."barge.push" = 200
    |                    ^^^ no unit, where lbf is wanted
  "push" is declared at barge.toml:21
  give it a unit, such as lbf

set."barge.keel" = "0.1 * volum"
--
error: house.toml:5: a barge has no "volum"
  5 | set."barge.keel" = "0.1 * volum"
    |                           ^^^^^
  did you mean "volume"?

sumary = "Oops."
--
error: house.toml:5: "sumary" is not a key here
  5 | sumary = "Oops."
    | ^^^^^^
  did you mean "summary"?

optional = "yes"
--
error: house.toml:5: this should be true or false
  5 | optional = "yes"
    |            ^^^^^

add.barge.value.keel = "1"
--
error: house.toml:5: "barge.keel" already exists
  5 | add.barge.value.keel = "1"
    | ^^^^^^^^^^^^^^^^^^^^
  it is defined at barge.toml:22
  to change it, use set in an amendment

kind.barge.value.x = "1"
--
error: house.toml:5: "barge" already exists
  5 | kind.barge.value.x = "1"
    | ^^^^^^^^^^^^^^^^^^
  it is defined at barge.toml:16
  to add to it, write add.barge; to change it, use set in an amendment

add.timber.rows.teak = [4]
--
error: house.toml:5: this row has no cell for "cost"
  5 | add.timber.rows.teak = [4]
    |                        ^^^
  the columns are weight, cost; write "-" for no entry

kind.unused.value.x = { unit = "lbz", formula = "1 lb" }
--
error: house.toml:5: "lbz" is not a unit
  5 | kind.unused.value.x = { unit = "lbz", formula = "1 lb" }
    |                                ^^^^^
  did you mean "lb"?

needs = "deep-keel"
--
error: house.toml:5: "house" has no amendment "deep-keel"
  5 | needs = "deep-keel"
    |         ^^^^^^^^^^^
  known here: house/rule

summary = \u201cDear oak\u201d
--
error: house.toml:5: this is not valid TOML: invalid value
  5 | summary = \u201cDear oak\u201d
    |           ^
  these are curly quotes, as a word processor types them; use straight ones: "
"""

DESIGNS = """
hold = 870 cf
--
error: boat.toml:3: this is not valid TOML: expected newline or end of document after a statement
  3 | hold = 870 cf
    |            ^
  words, and figures with units, go in quotes: hold = "870 cf"

hold = 870
--
error: boat.toml:3: "hold" needs a unit
  3 | hold = 870
    |        ^^^
  write it as in "870 cf"

hodl = "870 cf"
--
error: boat.toml:3: a barge has no input "hodl"
  3 | hodl = "870 cf"
    | ^^^^
  did you mean "hold"?

hold = "1 cf"
[fitting]
--
error: boat.toml:4: "Fitting" needs "weight", a mass
  4 | [fitting]
    |  ^^^^^^^
  add a line such as weight = "1 lb"

hold = "1 cf"
planks = "oke"
keel = "3 cf"
--
error: boat.toml:4: "oke" is not a choice for "planks"
  4 | planks = "oke"
    |          ^^^^^
  did you mean "oak"?
  the choices are pine, oak
error: boat.toml:5: "keel" is worked out by the rules, so it is not an input
  5 | keel = "3 cf"
    | ^^^^
  to force it, write pin.keel = "..." in the design, or use --pin

hold = "1 cf"
[fitting]
weight = "1 lb"
[fitting.spare]
kind = "fitting"
--
error: boat.toml:6: a fitting cannot hold a fitting
  6 | [fitting.spare]
    |  ^^^^^^^^^^^^^
  it can go in: barge
  try [spare]

hold = "1 cf"
[fiting]
--
error: boat.toml:4: there is no kind "fiting"
  4 | [fiting]
    |  ^^^^^^
  did you mean "fitting"?
  a part's kind is its name, unless it says kind = "..."

hold = "1 cf + 1.2 * volume"
--
error: boat.toml:3: "hold" is in a loop that grows without limit
  3 | hold = "1 cf + 1.2 * volume"
    |        ^^^^^^^^^^^^^^^^^^^^^
  the loop: hold, keel, volume

format = 2
--
error: boat.toml:3: this file is in format 2, and this wain reads up to format 1
  3 | format = 2
    |          ^
  upgrade wainwright to open it
"""


@pytest.mark.parametrize(("line", "said"), cases(AMENDMENTS))
def test_a_fault_in_a_catalog(line, said):
    catalog(f"[amendment.rule]\n{line}", "house", ["./barge.toml"])
    assert wain("check house.toml", 2).stderr == f"{said}\n"


@pytest.mark.parametrize(("lines", "said"), cases(DESIGNS))
def test_a_fault_in_a_design(lines, said):
    write("boat.toml", f'kind = "barge"\nrules = ["./barge.toml"]\n{lines}')
    done = wain("build boat.toml", 2)
    assert (done.stderr, done.stdout) == (f"{said}\n", "")


def test_every_fault_comes_in_one_run_even_in_an_optional_amendment():
    faults = '[amendment.a]\npgae = 1\nset."barge.x" = 1\nset."barge.keel" = "area"\n'
    catalog(
        f'{faults}[amendment.b]\noptional = true\nset."barge.area" = "1 lb"',
        "house",
        ["./barge.toml"],
    )
    assert wain("check house.toml", 2).stdout == "4 problems found.\n"


def test_a_failing_example():
    example = (
        '[example.e]\ndesign = "punt.toml"\nexpect = { area = "about 601 sf", keel = "120 cf" }'
    )
    catalog(example, "house", ["./barge.toml"])
    said = wain("check house.toml", 1).stderr
    assert said.startswith('failure: house.toml:6: "area" is 600 sf, not about 601 sf\n')
    assert said.count("failure") == 1


def test_check_names_the_kinds_that_a_set_does_not_reach():
    rules = (
        '[kind.ark]\nextends = "barge"\nvalue.keel = "1 cf"\n[amendment.a]\nset."barge.keel" = 0'
    )
    catalog(rules, "house", ["./barge.toml"])
    assert wain("check house.toml").stderr == textwrap.dedent(
        """\
        note: house.toml:8: this does not reach kinds with a "keel" of their own: ark
          8 | set."barge.keel" = 0
            | ^^^^^^^^^^^^^^^^
          to change theirs too, write wrap in place of set
        """
    )


def test_a_file_that_is_not_utf_8():
    Path("boat.toml").write_bytes('kind = "barge"\nname = "Café"'.encode("cp1252"))
    assert wain("build boat.toml", 2).stderr.startswith(
        "error: boat.toml:2: this file is not UTF-8"
    )


def test_a_file_as_windows_saves_it():
    text = Path("punt.toml").read_text().replace("planks", "Planks").replace("oak", "OAK")
    Path("saved.toml").write_text(text.replace("[winch]", "[Winch]"), "utf-8-sig", newline="\r\n")
    assert wain("build saved.toml").stdout == wain("build punt.toml").stdout


def test_a_key_of_an_amendment_that_is_off_names_it():
    catalog("[amendment.masts]\nadd.barge.input.masts = { default = 0 }", "house", ["./barge.toml"])
    said = wain("build punt.toml --with ./house.toml --without house/masts --set masts=1", 2).stderr
    assert '"masts" comes with house/masts, which is not switched on' in said


def test_a_new_choice_that_another_table_lacks():
    rot = 'table.rot = { columns = { years = "number" }, rows = { pine = [5], oak = [20] } }'
    catalog(
        f'[amendment.a]\n{rot}\nadd.barge.value.life = "rot[planks].years"', "a", ["./barge.toml"]
    )
    catalog("[amendment.b]\nadd.timber.rows.teak = [4, 9]", "b", ["./a.toml"])
    assert wain("check b.toml").stderr.startswith(
        'warning: b.toml:5: "rot" is looked up by this choice too, but has no "teak"'
    )
    said = wain("build punt.toml --with ./b.toml --set planks=teak", 2).stderr
    assert "it has rows there for oak, pine" in said


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("why runabout gMRR", 'did you mean "Ground: gMR"?'),
        ("why runabout frame.light.weight", "wain show frame.light.weight"),
        ("build runabout --without p22-cheap-metal", "errata/p22-cheap-metal"),
        ("build runabout --set wheels.quantity=2", "copies = 2"),
        ("build runabout --set fourth.length=9ft", "comes with fourth"),
        ("build runabout --set volume=9cf", "worked out by the rules"),
        ("build punt.toml --set hold=90 cf", "quote"),
        ('sweep punt.toml --vary "hold=5~9 cf"', "FROM..TO"),
        ("biuld punt.toml", 'id you mean "build"'),
    ],
)
def test_a_slip_on_the_command_line(line, fix):
    assert fix in wain(line, 2).stderr
