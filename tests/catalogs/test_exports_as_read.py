"""Exports, by the rules of whoever reads them: GCS, Foundry's GURPS system, a forum, a player."""

import re

import pytest

from support import catalog, game, gcs, wain, wain_json, write, written

pytestmark = pytest.mark.exhaustive

X = "\N{MULTIPLICATION SIGN}"
FOUNDRY_TYPES = {"burn", "cor", "cr", "cut", "dmg", "fat", "imp", "pi-", "pi", "pi+", "pi++", "tox"}
HULL = 'kind = "vehicle"\nrules = ["errata"]\ntl = 9\n[body]\nvolume = "5000 cf"\n'
OWN = 'kind = "weapon"\nweight = "100 lb"\ncost = "$100"\n'


def weapons(design):
    return {each["name"]: each["weapons"][0] for each in gcs(design)["traits"][1:]}


def mounted(inputs):
    [weapon] = weapons(write("car.toml", f"{HULL}[body.arm]\n{inputs}\n")).values()
    return weapon


def rolls_in_foundry(damage):
    """Each roll between commas is damage, and keeps its divisor, only if a known type is next."""
    roll = rf"\d+(d\d*)?([-+]\d+)?({X}[\d.]+)?(\([\d.]+\))?"
    stages = [each.split() for each in damage.split(",")]
    return all(re.fullmatch(roll, dice) and kind in FOUNDRY_TYPES for dice, kind, *_ in stages)


@pytest.mark.parametrize("rules", ["", "--with fourth"])
def test_damage_has_its_type_and_its_follow_up(rules):
    assert weapons(f"tank {rules}")["120mm gun"]["calc"]["damage"] == f"6d{X}30(3) cr"
    cannon = weapons(f"jet {rules}")["20mm cannon"]
    assert cannon["calc"]["damage"] == cannon["damage"]["type"] == "21d(0.5) pi++, 1d-2 cr ex"
    assert "[2d cut]" in cannon["usage_notes"]


@pytest.mark.parametrize(
    ("damage", "kind", "wanted"),
    [
        ("7d", "", "7d dmg"),
        ("6dx300(10)", "Cr.", f"6d{X}300(10) cr"),
        ("6d x 2,000 (2)", "Exp.", f"6d{X}2000(2) cr ex"),
        ("2d + 1", "Imp.", "2d+1 imp"),
        ("5d(2)+12d [4d]", "Cr./Exp.", "5d(2) pi++, 12d cr ex"),
        ("5d+1 + 1d-2", "Cr.", "5d+1 cr, 1d-2 cr ex"),
        ("4d[2d]", "Exp.", "4d cr ex"),
        ("3d(2)", "pi+", "3d(2) pi+"),
        ("3d(2) pi- inc", "Cr.", "3d(2) pi- inc"),
        ("3d(2), 1d burn", "Imp.", "3d(2) imp, 1d burn"),
        ("3d(5) a second", "Spcl.", "3d(5) dmg"),
        ("3d(2) + 1d burn", "Imp.", "3d(2) imp, 1d burn"),
        ("3d(2) pi+ + 1d", "", "3d(2) pi+, 1d cr ex"),
        ("21d(0.5) pi++, 1d-2 cr ex", "", "21d(0.5) pi++, 1d-2 cr ex"),
        ("12", "Cut.", "12 cut"),
    ],
)
def test_a_designers_own_damage_rolls(damage, kind, wanted):
    weapon = mounted(f'{OWN}damage = "{damage}"\n' + (f'damage_type = "{kind}"' if kind else ""))
    assert weapon["calc"]["damage"] == wanted
    assert rolls_in_foundry(wanted)


@pytest.mark.parametrize(
    ("inputs", "ending"),
    [
        ('kind = "gun"\nbore = "100 mm"\nshot = "heat"', "(10) cr ex"),
        ('kind = "gun"\nbore = "100 mm"\nshot = "he"', " cr ex"),
        ('kind = "gun"\nbore = "150 mm"\nshot = "icm"', "6d cr ex"),
        ('kind = "gun"\nbore = "150 mm"\nshot = "nuclear"', f"12d{X}2000000 cr ex"),
        ('kind = "gun"\nbore = "100 mm"\ndamage = "6dx300(10)"', f"6d{X}300(10) cr"),
        ('kind = "beam_weapon"\ntype = "laser"\nenergy = "1600 kJ"', " imp"),
        ('kind = "beam_weapon"\ntype = "flamer"\nenergy = "1600 kJ"', " burn"),
        ('kind = "beam_weapon"\ntype = "disruptor"\nenergy = "1600 kJ"', " dmg"),
        ('kind = "liquid_projector"', "5d burn"),
        ('kind = "liquid_projector"\ntype = "water_cannon"', "4d dmg"),
    ],
)
def test_each_sort_of_designed_weapon_rolls(inputs, ending):
    damage = mounted(inputs)["calc"]["damage"]
    assert damage.endswith(ending)
    assert rolls_in_foundry(damage)


def test_what_is_no_roll_gets_no_type():
    smoke = mounted('kind = "gun"\nbore = "200 mm"\nshot = "chem"')
    assert smoke["calc"]["damage"] == "150 yd radius"


@pytest.mark.parametrize("design", ["tank", "jet --with fourth", "motorcycle"])
def test_the_front_of_the_body_is_the_torso(design):
    rows = gcs(design)["settings"]["body_type"]["locations"]
    [torso] = [row for row in rows if row["table_name"] == "Torso"]
    assert (torso["choice_name"], torso["calc"]["roll_range"]) == ("Body, front", "3-18")


def test_every_dr_is_whole():
    rules = (
        '[amendment.odd]\nsummary = "Odd."\nwrap."face.final_dr" = 5.5\nwrap."location.dr" = 5.5'
    )
    catalog(rules, requires=["errata"])
    for row in gcs("tank --with ./game.toml")["settings"]["body_type"]["locations"]:
        assert repr(row["dr_bonus"]) == repr(row["calc"]["dr"]["all"]) == "5"


@pytest.mark.parametrize(
    ("rate", "per_attack", "shots"),
    [
        ("1/6", "1", "1(6)"),
        ("1/1,200", "1", "1(1200)"),
        ("2:10", "2", "2(10)"),
        ("1NR", "1", "1"),
        ("4:1NR", "4", "4"),
        ("8", "8", "1500"),
        ("3~", "3", "1500"),
        ("2.5", "2", "1500"),  # GCS would read two shots of five pellets
        ("3x9", "3x9", "1500"),
    ],
)
def test_rate_of_fire_is_one_mode_and_loading_goes_with_the_shots(rate, per_attack, shots):
    weapon = mounted(f'{OWN}rate_of_fire = "{rate}"\nammunition = 1500')
    assert (weapon["rate_of_fire"], weapon["shots"]) == (per_attack, shots)
    assert f"RoF {rate}, shots carried 1500" in weapon["usage_notes"]


def test_a_seeker_has_its_skill_and_a_gunners_is_asked_for():
    bomb = 'kind = "bomb"\ndiameter = "200 mm"\nwarhead = "he"\n'
    homing = mounted(f'{bomb}guidance = "irh"')
    skill = 9 + 7  # its TL, and what infrared homing adds
    assert homing["calc"]["level"] == skill == 10 + homing["defaults"][0]["modifier"]
    for weapon in (mounted(bomb), weapons("tank")["120mm gun"]):
        assert weapon["defaults"] == [{"type": "skill", "name": "Gunner"}]
    for design in ("tank", "tank --with fourth"):
        assert "enter the skill of its gunner" in gcs(design)["notes"][-1]["text"]


def test_a_write_up_counts_like_parts_once_and_says_each():
    text = written("jet")
    assert re.search(rf"2 {X} TL7 Fuel tank, 200 gal[^;]*\(Wing 1-2, [^;]* each\)", text)
    assert re.search(r"TL7 Fuel tank, 600 gal[^;]*\d\);", text)
    assert f"Hardpoints: 4 {X} TL7 Hardpoint" in text
    assert re.search(r"Wing 1-2, [\d.]+ sf each;", text)
    assert "each each" not in text


@pytest.mark.parametrize(
    ("name", "title"),
    [("TL9 laser", "TL9 laser"), ("Laser", "TL9 Laser"), ("TL90 laser", "TL9 TL90 laser")],
)
def test_a_name_that_gives_its_tl_is_not_given_it_again(name, title):
    design = write("car.toml", f'{HULL}[body.arm]\n{OWN}name = "{name}"\n')
    assert f"Weaponry: {title} (" in written(design)


@pytest.mark.parametrize("form", ["writeup", "gcs"])
def test_an_illegal_design_says_why_on_standard_error(form):
    done = wain(f'build jeep --set "body.volume=1 cf" --as {form}', 1)
    assert "broken rule: Body: It has room for 1 cf" in done.stderr
    assert "broken rule" not in done.stdout
    assert not wain(f"build jeep --as {form}").stderr


@pytest.mark.parametrize("pin", ["price=$1000", "price=$90000", "empty_weight=900 lb"])
def test_players_shares_show_no_pin(pin):
    plain = wain_json("build jeep --shares")["shares"]
    pinned = wain_json(f"build jeep --shares --player --pin '{pin}'", None)["shares"]
    assert pinned["Price"] == pytest.approx(plain["Price"])
    assert pinned["Loaded weight"] == pytest.approx(plain["Loaded weight"])


def test_the_gms_shares_show_the_pin():
    assert wain_json("build jeep --shares --pin 'price=$1000'")["shares"]["Price"]["All else"] < 0


def reworded(text, patterns, status=0):
    export = (
        '[export.e]\nkind = "thing"\nreplace = { "&" = "and" }\n[export.e.piece.document.fields]'
    )
    game(f'value.x = 1\n{export}\n"$read" = "{text}"\n{patterns}')
    return wain("build design.toml --as e", status)


def test_the_closest_pattern_wins_whatever_their_order():
    patterns = ['"<text>" = "any"', '"<whole><text>" = "<whole>|<text>"', '"x" = "no"']
    for listed in (patterns, patterns[::-1]):
        assert reworded("1,200 & more", "\n".join(listed)).stdout == "1200| and more\n"


def test_a_pattern_has_one_free_text():
    assert "just one <text>" in reworded("a", '"<text>a<text>" = "b"', 2).stderr
