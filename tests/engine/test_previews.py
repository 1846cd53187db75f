"""What a change would do, as the engine's records. The command line's tests have their wording."""

from support import catalog, game
from wainwright.engine.loading import Built, Request, RulesWanted, typed_rules
from wainwright.engine.previews import (
    ProposedRule,
    RulePreview,
    cell_change,
    changed_tables,
    switch_previews,
    table_difference,
)
from wainwright.rules.sources import Files

RULES = """
input.wood = { choice = "timber", default = "oak" }
value.weight = { formula = "wood.weight * 2", sheet = "main", headline = true }
value.price = { formula = "weight * 10", sheet = "main" }
check.light = { require = "weight < 20", message = "It is too heavy" }

[sheet.main]
title = "Main"

[table.timber]
columns = { weight = "", strength = "" }
rows.oak = [4, 9]
rows.pine = [2, 5]

[amendment.dense]
optional = true
set."timber.oak.weight" = 12
"""


def built(model, *more):
    return Built.of(
        Request(model.request.path, RulesWanted(more=tuple(typed_rules(more)))), Files()
    )


def moved(figures):
    return {figure.slot.key: (figure.before, figure.after) for figure in figures}


def test_a_table_differs_only_in_the_cells_that_were_changed():
    model = game(RULES)
    before, after = model.graph.book, built(model, "game/dense").model.graph.book
    assert changed_tables(before, after) == ["timber"]
    assert moved([cell_change("timber.oak.weight", before, after)]) == {
        "timber.oak.weight": (4, 12)
    }
    assert cell_change("thing.weight", before, after) is None
    [row] = table_difference("timber", before, after, metric=False).rows
    assert row.cells == [("4", "12")] and not (row.is_added or row.title.is_replaced)
    assert table_difference("timber", before, before, metric=False) is None


def test_a_switch_is_previewed_with_the_rule_that_it_breaks():
    model = game(RULES)
    previews = switch_previews(built(model), model.graph.book.ruleset, ["game/dense"], metric=False)
    assert moved(previews["game/dense"].sheet.figures) == {
        "weight": (8, 24),
        "light": (True, False),
        "price": (80, 240),
    }


def test_a_house_rule_is_tried_as_if_its_catalog_were_adopted():
    model = game(RULES)
    rules = '[amendment.heavy]\nwrap."thing.weight" = "previous * 3"'
    path = str(catalog(rules, "house", ["./game.toml"]).absolute())
    book, [entry] = built(model, path).model.graph.book, typed_rules([path])
    rule = ProposedRule(book.ruleset.amendments["house/heavy"], book, ["thing.weight"], entry, True)
    impact, _ = RulePreview(rule, Files(), Files(), False).if_adopted(model.request.path, None)
    assert moved(impact.targeted) == {"weight": (8, 24)}
    assert moved(impact.sheet.figures) == {"light": (True, False), "price": (80, 240)}
    assert [finding.message for finding in impact.newly_broken] == ["It is too heavy"]
    assert impact.was_legal and not impact.is_legal
