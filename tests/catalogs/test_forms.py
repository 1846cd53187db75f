"""The forms for house rules serve every part, table and amendment that is shipped."""

import pytest

from support import built, wain
from wainwright.engine.loading import library
from wainwright.engine.loading.request import RulesWanted
from wainwright.rules.sources.files import Files
from wainwright.tools.editing.campaign.folders import Folder
from wainwright.tools.editing.edits import Edit
from wainwright.tools.editing.forms import sorts
from wainwright.tools.editing.forms.form import Typed
from wainwright.tools.editing.intentions.house_rules import RuleDescription, RuleScope

pytestmark = pytest.mark.exhaustive
RULES = RulesWanted.of("lloyd,dicely,vehicle-targets")


@pytest.fixture(scope="module")
def book():
    return library.open_rulebook(RULES, Files())


def proposed(book, sort, address, answers, tmp_path):
    form, scope = (
        sorts.form_named(book, sort, address, Typed(answers)),
        RuleScope(book, RULES.entries(())),
    )
    intention = form.intention(scope, str(tmp_path / "h.toml"), RuleDescription())
    return Edit(intention, Folder(Files(), str(tmp_path))).outcome


def test_a_part_of_every_family_can_be_added(book, tmp_path):
    families = next(iter(sorts.subjects(book, "kind").values()))
    assert {"component", "safety_system", "energy_bank"} <= families.keys()
    for family in families:
        main = sorts.form_named(book, "kind", family, Typed()).groups()[0].fields()
        needed = [
            each for each in main if each.hint == "needed" or each.options.get("") == "choose…"
        ]
        answers = {each.name: [*each.options][1] if each.options else "1" for each in needed}
        after = proposed(book, "kind", family, answers | {"name": "Gadget"}, tmp_path).book
        assert family in after.kinds["gadget"].lineage


def test_every_list_has_a_form_for_a_new_choice(book):
    for name in sorts.subjects(book, "choice")["Lists"]:
        form = sorts.form_named(book, "choice", name, Typed({"name": "Novelty"}))
        assert form.groups() and form.writing().lines


def test_a_new_fuel_and_a_new_armor_work_as_those_that_they_are_like():
    wain("new design tank --from tank")
    wain("rule choice fuels.diesel name=Biodiesel")
    wain("rule choice armor_material.nonrigid name=Silk")
    wain("adopt")
    tank = "tank.toml --set body.engine.fuel={0} --set body.fuel_tank.fuel={0}"
    wain(f"build {tank.format('biodiesel')}")
    wain(f"build {tank.format('jet_fuel')}", 1)
    armor = "tank.toml --set tracks.armor.1.material="
    silk, cloth = (built(armor + name, None)["loaded_weight"] for name in ("silk", "nonrigid"))
    assert silk == cloth


def test_every_table_pasted_over_itself_is_unchanged(book):
    for name in book.tables:
        blank = sorts.form_named(book, "grid", name, Typed())
        cells = {f.name: f.hint for f in blank.groups()[0].fields() if f.name.startswith("cell.")}
        with pytest.raises(Exception, match="nothing in the table is changed"):
            sorts.form_named(book, "grid", name, Typed(cells)).writing()


def test_every_shipped_amendment_opens_in_forms(book):
    for amendment in map(book.ruleset.amendments.get, book.ruleset.on):
        for piece in sorts.pieces_of(book, amendment):
            form = sorts.FORMS[piece.sort](book, piece.address, Typed(), amendment.id, piece)
            fields = {field.name for group in form.groups() for field in group.fields()}
            assert {name for name, answer in piece.answers.items() if answer} <= fields, piece.title


@pytest.mark.parametrize("catalog", ["errata", "lloyd", "dicely", "fourth", "spaceships"])
def test_every_catalog_can_be_handed_out(catalog):
    assert wain(f"rulebook --only {catalog}").stdout.count("<h3>") > 0
