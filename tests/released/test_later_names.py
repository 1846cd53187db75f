"""A name that a later release adds does not break a catalog that was saved before it."""

import pytest
from pytest import approx

from support import built, catalog, write
from wainwright.engine.loading.library import shipped_catalogs
from wainwright.rules.selection.needs import with_every_amendment
from wainwright.rules.sources.files import Files
from wainwright.rules.sources.releases import releases


@pytest.fixture(scope="module")
def book():
    return with_every_amendment(tuple(shipped_catalogs(Files())))


def test_a_released_name_means_no_new_sort_of_thing(book):
    """A saved `sum(all.range)` would not know which was meant."""
    was, now = {}, {}
    for kind in book.kinds.values():
        released = releases()[0].get(("members", kind.name), ())
        for member in kind.members.values():
            sort = member.type.sort, member.type.unit.dimension
            (was if member.name in released else now).setdefault(member.name, {})[sort] = kind.name
    strays = {
        name: sorts
        for name, sorts in now.items()
        if len(was.get(name, ())) == 1 and sorts.keys() - was[name].keys()
    }
    # The released `shot` is a chart's, and no total runs over a chart and a gun together.
    assert strays == {"shot": {("text", ()): "gun"}}


def newcomers(book):
    """The kinds and tables, the members, and the sections that the release lacked."""
    first = releases()[0]
    owners = {*book.kinds, *book.tables} - {owner for _, owner in first}
    old = {name for (sort, _), names in first.items() if sort == "members" for name in names}
    members = {name for kind in book.kinds.values() for name in kind.members} - old
    return sorted(owners), sorted(members), sorted(book.sections.keys() - first["sections", "-"])


@pytest.mark.exhaustive
def test_a_saved_catalog_keeps_every_name_that_the_shipped_ones_have_since_taken(book):
    owners, members, sections = newcomers(book)
    taken = "".join(f'value.{name} = "7"\n' for name in members)
    text = "".join(f"[add.{kind}]\n{taken}" for kind in ("vehicle", "item", "movement"))
    text += "".join(f'[kind.{name}]\nextends = "seat"\n' for name in owners)
    catalog(text + "".join(f"[sheet.{name}]\n" for name in sections), "mine", ["lloyd"])
    for design in ("jet", "tank", "submarine", "spin_ship"):
        before, after = (
            built(f"{design} --with lloyd,dicely,fourth{more}", None)
            for more in ("", ",./mine.toml")
        )
        assert after["heaviest_weight"] == 7
        old = {p: value for p, value in before.items() if set(p.split(".")).isdisjoint(members)}
        assert {path: after[path] for path in old} == old


SAVED_BEFORE_WEAPON_DESIGN = """
[kind.gun]
extends = "component"
input.bore = { unit = "in" }
value.base_weight = "bore * 100 lb/in"
value.base_volume = "1 cf"
value.base_cost = "$10"

[add.vehicle]
input.gravity = { unit = "ft/s^2", default = "16 ft/s^2" }
value.drop = { unit = "ft", formula = "gravity * (2 s)^2 / 2" }

[add.turret]
value.size_modifier = "99"
"""


def test_a_saved_catalog_keeps_its_own_gun_gravity_and_size_modifier():
    catalog(SAVED_BEFORE_WEAPON_DESIGN, "mine", ["errata"])
    write("own.toml", 'from = "propeller_plane"\nbody.gun.bore = "0.5 in"')
    own = built("own.toml --with ./mine.toml", None)
    assert (own["body.gun.weight"], own["drop"]) == (approx(50), approx(32))
    plain, with_mine = built("propeller_plane"), built("propeller_plane --with ./mine.toml")
    assert with_mine["air.stall_speed"] == plain["air.stall_speed"]
    tank, with_mine = built("tank"), built("tank --with ./mine.toml")
    assert with_mine["turret.size_modifier"] == 99
    assert with_mine["turret.cannon.weight"] == tank["turret.cannon.weight"]


def test_a_saved_rule_may_make_the_loaded_weight_the_full_weight():
    catalog('[amendment.a]\nset.vehicle.loaded_weight = "full_weight"', "mine", ["errata"])
    for design in ("jeep", "jet"):
        before, after = built(design), built(f"{design} --with ./mine.toml", None)
        assert (after["loaded_weight"], after["health"]) == (
            before["full_weight"],
            before["health"],
        )


def test_a_saved_rule_still_reads_a_figure_that_sheets_now_leave_out():
    catalog('[add.ground]\nvalue.half = { unit = "mi", formula = "range / 2" }', "mine", ["errata"])
    write("car.toml", 'from = "runabout"\nbody.fuel_tank.capacity = "50,000 gal"')
    found = built('car.toml --with ./mine.toml --pin "ground.top_speed=50 mph"', None)
    assert "ground.range" not in found
    assert found["ground.half"] == approx(50 * found["ground.running_time"] / 2)
