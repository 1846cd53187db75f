"""The forms for house rules, filled in from the command line."""

import tomllib
from pathlib import Path

import pytest
from pytest import approx

from support import built, catalog, wain, wain_json, write

SHOP = """
[table.seats]
label = "Seats"
columns = { weight = "lb", cost = "$", soft = "yes/no" }
rows.cramped = [20, "-", false]
rows.normal = [30, 100, false]
rows.roomy = [40, 300, true]
[table.toll]
by = "up to ton"
columns = { fee = "$" }
rows.2 = [5]
rows.more = [20]
[kind.cart]
root = true
holds = ["item"]
input.seat = { choice = "seats", default = "normal" }
input.load = { unit = "ton", default = "2.5 ton", label = "Pay load" }
input.trailer = { unit = "lb", optional = true }
value.weight.unit = "lb"
value.weight.formula = "seat.weight + sum(parts.weight)"
value.weight.label = "Empty weight"
value.weight.headline = true
value.cost = { unit = "$", formula = "otherwise(seat.cost, $7)", headline = true }
value.fee = { unit = "$", formula = "toll[load].fee", sheet = "main" }
check.light = { require = "weight < 35 lb", message = "Too heavy." }
[kind.item]
abstract = true
value.grade = { choice = "seats" }
value.weight = { unit = "lb" }
[kind.lamp]
extends = ["item"]
input.lit = { default = false }
value.grade = "'normal'"
value.weight = "2 lb"
[sheet.main]
[sheet.items]
rows = "item"
columns = { Item = "{name}" }
"""


@pytest.fixture(autouse=True)
def shop():
    catalog(SHOP, "shop")
    write("house-rules.toml", '[catalog]\nid = "ours"\nrequires = ["./shop.toml"]\n')
    write("cart.toml", 'kind = "cart"\nrules = ["./shop.toml", "./house-rules.toml"]\n')


def rule(line, status=0):
    return wain(f"rule {line} --into house-rules.toml", status)


def written():
    return Path("house-rules.toml").read_text().split("\n\n", 1)[1]


def cart(*changes):
    return built("cart.toml" + "".join(f' --set "{each}"' for each in changes), None)


CASES = {
    "change cart.cost way=more formula=20%": ([], "cost", 120),
    "change cart.weight way=minus formula=4": ([], "weight", 26),
    "change cart.weight formula==-4": ([], "weight", -4),
    "grid seats 'cell.normal.weight=5 more' column.cost=double": ([], "weight", 35),
    "grid seats cell.normal.weight==-5": ([], "weight", -5),
    "option cart label=Armored figure.1=weight way.1=plus amount.1=15": (
        ["armored=yes"],
        "weight",
        45,
    ),
    "change cart.cost way=less formula=20": ([], "cost", 80),
    "change 'empty weight' 'way=at most' formula=25": ([], "weight", 25),
    "change cart.load 'way=at least' formula=3": (["load=1 ton"], "load", 3),
    "change seats.*.weight way=more formula=50": (["seat=roomy"], "weight", 60),
    "grid seats cell.normal.weight=1,200": ([], "weight", 1200),
    "grid seats 'column.cost=x2' 'row.normal=10% less'": ([], "cost", 180),
    "grid seats cell.normal.cost=- cell.roomy.soft=no": ([], "cost", 7),
    "grid toll limit.2=3": ([], "fee", 5),
    "grid toll new.1.key.0=4 'new.1.cell.fee=9 USD'": ([], "fee", 9),
    "grid seats 'new.1.key.0=XL throne' new.1.from=roomy new.1.cell.weight=33": (
        ["seat=xl_throne"],
        "cost",
        300,
    ),
    "grid seats new.1.key.0=snug new.1.from=cramped new.1.mix=blend "
    "new.1.other=roomy new.1.share=25": (
        ["seat=snug"],
        "weight",
        25,
    ),
    "option cart label=Lightened figure.1=weight way.1=less amount.1=10": (
        ["lightened=yes"],
        "weight",
        27,
    ),
    "option cart 'label=Gold leaf' answer=number unit=lb "
    "figure.1=weight 'amount.1=previous + gold leaf'": (
        ["gold_leaf=3 lb"],
        "weight",
        33,
    ),
    "option cart label=Finish answer=list 'choices=plain, Gilt, dull' default=plain "
    "figure.1=cost way.1=more amount.1=50 choice.1=gilt "
    "figure.2=cost way.2=less amount.2=50 choice.2=dull": (
        ["finish=dull"],
        "cost",
        50,
    ),
    "line cart 'label=Road tax' 'formula=empty weight * 2 USD / 1 lb' section=main": (
        [],
        "road_tax",
        60,
    ),
    "line cart label=Train 'formula=trailer + empty weight' 'when=pay load > 1 ton'": (
        ["trailer=5 lb"],
        "train",
        35,
    ),
    'kind item "name=Driver\'s 20mm horn" input-grade=roomy input-weight=4': (
        ["drivers_20mm_horn.name=Horn"],
        "weight",
        34,
    ),
    "kind lamp name=Lantern 'input-weight=50% more' input-lit=true": (
        ["lantern.lit=no"],
        "weight",
        33,
    ),
}


@pytest.mark.parametrize("line", CASES)
def test_a_form_gives_its_figure_and_opens_again_as_it_was(line):
    changes, path, expected = CASES[line]
    rule(line)
    assert cart(*changes)[path] == approx(expected)
    assert cart()  # a design that makes no use of it still builds
    first = written()
    [name] = tomllib.loads(first)["amendment"]
    sort, subject = line.split()[:2]
    subject = "cart.weight" if subject == "'empty" else subject
    fields = wain_json(f"rule {sort} {subject} --in {name} --into house-rules.toml")["fields"]
    key, answer = next((key, each["answer"]) for key, each in fields.items() if each["answer"])
    rule(f'{sort} {subject} "{key}={answer}" --in {name}')
    assert written() == first


def test_what_a_form_writes_is_short():
    rule("grid seats column.cost=x2 cell.normal.weight=30 cell.roomy.weight=45 --summary Dear.")
    rule("limit cart figure=trailer bound=500")
    assert written() == (
        "[amendment.seats]\n"
        'summary = "Dear."\n'
        "\n"
        "[amendment.seats.set]\n"
        '"seats.*.cost" = "previous * 2"\n'
        '"seats.roomy.weight" = 45\n'
        "\n"
        "[amendment.limit-on-trailer.add.cart.check.limit_on_trailer]\n"
        'label = "Limit on trailer"\n'
        'when = "given(trailer)"\n'
        'require = "trailer <= 500 lb"\n'
        'message = "Trailer is {trailer}, and must be at most {500 lb}."\n'
    )


def problems(*changes):
    found = wain_json("build cart.toml" + "".join(f' --set "{each}"' for each in changes), None)
    return [each["message"] for each in found["problems"]]


def test_a_limit_is_added_and_corrected():
    said = rule("limit cart 'figure=pay load' bound=2 'when=seat == \"normal\"' label=Axles").stdout
    assert "It becomes illegal: Pay load is 2.5 ton" in said
    assert problems("seat=cramped") == []
    rule("limit cart bound=3 'message=Over by {pay load - 3 ton}.' --in axles")
    assert (problems(), problems("load=4 ton")) == ([], ["Over by 1 ton."])
    assert written().count("check") == 1


def test_a_limit_is_eased_and_then_dropped():
    assert problems("seat=roomy") == ["Too heavy."]
    rule("ease cart.light 'test=pay load < 1 ton' message=Heavy. --title Slack")
    assert (problems("seat=roomy"), problems("seat=roomy", "load=0 ton")) == (["Heavy."], [])
    rule("ease cart.light way=dropped --in slack")
    assert problems("seat=roomy") == []


def test_a_table_and_a_column_are_added_to_one_rule():
    rule("table label=Classes heading.1=Most unit.1=lb name.1=Van cell.1.1=25 name.2=truck")
    rule("option cart label=Class answer=table table=classes --in classes")
    rule("limit cart 'figure=empty weight' bound=class.most --in classes")
    rule("column sheet.items label=Wt. formula=weight --in classes")
    assert [len(problems(*each)) for each in ([], ["class=van"], ["class=truck"])] == [0, 1, 0]
    assert "Wt." in wain("build cart.toml --set lamp.lit=no").stdout
    assert (
        'such as "most from classes"' in rule("line cart label=A 'formula=classes table'", 2).stderr
    )
    rule("table cell.1.1=31 --in classes")
    assert problems("class=van") == [] and len(tomllib.loads(written())["amendment"]) == 1


LAYOUTS = [
    """
    [amendment.a]
    add.cart.check.x = { require = "weight < 9 lb", page = "3" } # Why.
    set.seats.normal.cost = 1
    """,
    """
    [amendment.a.add.cart.check.x] # Why.
    require = "weight < 9 lb"
    page = "3"
    [amendment.a.set]
    "seats.normal.cost" = 1
    """,
    """
    [amendment.a]
    set = { "seats.normal.cost" = 1 }
    [amendment.a.add.cart]
    # Why.
    check.x.require = "weight < 9 lb"
    check.x.page = "3"
    """,
    """
    # Why.
    [amendment]
    a = { set.seats.normal.cost = 1, add.cart.check.x = { require = "weight < 9 lb", page = "3" } }
    """,
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_rule_written_by_hand_is_corrected_in_any_layout(layout):
    catalog(layout, "house-rules", ["./shop.toml"])
    rule("limit cart bound=31 --in a")
    rule("grid seats cell.roomy.cost=-  --in a")
    assert (problems(), cart()["cost"], cart("seat=roomy")["cost"]) == ([], 1, 7)
    text = Path("house-rules.toml").read_text()
    assert tomllib.loads(text)["amendment"]["a"]["add"]["cart"]["check"]["x"]["page"] == "3"
    assert "# Why." in text


def test_a_rule_is_switched_off_and_on_and_removed():
    rule("change cart.cost way=more formula=20 --title Dear")
    assert "$120 → $100" in rule("off dear").stdout
    write("van.toml", 'from = "cart.toml"\nrules = ["+ours/dear"]')
    assert (cart()["cost"], built("van.toml")["cost"]) == (100, 120)
    rule("on dear")
    assert cart()["cost"] == 120
    rule("off dear")
    rule("remove dear")
    assert (
        built("van.toml")["cost"] == 100 and "amendment" not in Path("house-rules.toml").read_text()
    )


def test_a_rule_that_another_uses_stays():
    rule("line cart label=Half 'formula=empty weight / 2'")
    rule("limit cart figure=half bound=99")
    for action in ("off", "remove"):
        assert '"Limit on half" uses what this rule adds' in rule(f"{action} half", 2).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("change cart.cost way=less formula=120", "more than 100%"),
        ("change cart.cost way=more formula=lots", '"lots" is not a percentage'),
        ("change cart.cost formula=50", "money needs its unit"),
        ("grid seats cell.normal.weight=+5", 'write "5 more" for the one, or "=+5"'),
        ("grid seats column.weight=-5", "could be a change by so much"),
        ("option cart label=A figure.1=weight 'amount.1=+15 lb'", "could be a change"),
        ("grid toll limit.2=5 new.1.key.0=4 new.1.from=2", "past its neighbour"),
        ("line cart label=A 'formula=cost / emty weight'", 'did you mean "empty weight"'),
        ("grid seats cell.normal.weight=banana", "banana"),
        ("grid seats 'cell.normal.weight=3 mph'", "a speed"),
        ("grid seats cell.normal.weight=30", "nothing in the table is changed"),
        ("grid seats new.1.key.0=Roomy new.1.from=normal", "already has a row"),
        ("grid seats new.1.key.0=big new.1.cell.weight=1", 'nothing under "Cost"'),
        ("grid seats new.1.from=normal", "give the new row its name"),
        ("grid seats cell.normal.wieght=1", 'did you mean "cell.normal.weight"'),
        ("grid toll 'limit.2=3 mph'", "is not a mass"),
        ("limit cart 'figure=empty weight' 'bound=3 mph'", "speed"),
        ("limit cart figure=wieght bound=3", 'did you mean "weight"'),
        ("option cart label=Big figure.1=weight", "say what the option does"),
        ("option cart label=!!!", "give it a name"),
        ("line cart label=Odd 'formula=1 / (cost / 1 USD - 100)'", "would no longer build"),
        ("kind item name=Horn input-weight=1", 'give its "Grade"'),
        ("kind item name=Lamp input-weight=1 input-grade=roomy", "already a part called"),
        ("table label=Empty heading.1=A", "give it a row"),
    ],
)
def test_a_slip_is_named_and_nothing_is_saved(line, message):
    before = Path("house-rules.toml").read_text()
    assert message in rule(line, 2).stderr
    assert Path("house-rules.toml").read_text() == before
