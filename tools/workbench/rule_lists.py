"""Switching amendments, and adding and dropping catalogs, for a design or for the campaign."""

from typing import Any

from flask import Blueprint

from wainwright.rules.sources import shipped_catalog_paths
from wainwright.tools.editing.intentions.rule_lists import (
    AddCatalog,
    CampaignRuleList,
    DesignRuleList,
    DropEntry,
    SwitchAmendment,
)
from wainwright.tools.workbench.context import design, field, workspace
from wainwright.tools.workbench.edits import Action, edit
from wainwright.tools.workbench.rule_cards import switch_own_rule
from wainwright.tools.workbench.rules_in_view import RulesInView, rules_in_view

routes = Blueprint("rule_lists", __name__, url_prefix="/variants")


def rule_list(in_view: RulesInView | None = None) -> DesignRuleList:
    if field("file"):
        return DesignRuleList(design().path, workspace().contents())
    in_view = in_view or rules_in_view()
    return CampaignRuleList(
        in_view.house_rules, in_view.campaign.folder, in_view.book, in_view.entries
    )


@edit(routes, "/switch")
def switch() -> Action[Any]:
    if not field("file") and field("id").partition("/")[0] not in shipped_catalog_paths():
        return switch_own_rule()
    return Action(SwitchAmendment(rule_list(), field("id"), bool(field("on"))), "figures")


@edit(routes, "/catalogs")
def catalogs() -> Action[Any]:
    if field("drop"):
        return Action(DropEntry(rule_list(), field("drop")), "figures")
    return Action(AddCatalog(rule_list(), field("add")), "figures")
