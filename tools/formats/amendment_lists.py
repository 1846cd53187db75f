"""Amendments, as `wain rules` lists them."""

from collections.abc import Sequence
from typing import Any, assert_never

from wainwright.engine.audit import Listing, RuleChange, RuleDifference, listings
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import RuleAction
from wainwright.tools.formats import tabular
from wainwright.tools.formats.explanations import remarks

_IN_FULL_UP_TO = 20


def listings_text(matching: list[Listing], show_all: bool) -> str:
    if show_all or len(matching) <= _IN_FULL_UP_TO:
        return "\n\n".join(map(listing_text, matching)) or "No amendment matches."
    rows = [
        [listing.amendment.id, "on" if listing.on else "off", listing.amendment.summary]
        for listing in matching
    ]
    advice = "For what each one edits, and any ruling, narrow the search or use --all."
    return "\n".join([*tabular.aligned(rows, indent=""), "", tabular.dim(advice)])


def _change_text(change: RuleChange) -> str:
    action, address, old, new = change
    line = f"{action.key}s {address}"
    match action:
        case RuleAction.SET:
            return f"{line}: {old} → {new}" if old else line
        case RuleAction.WRAP:
            return f"{line}: {new}" if new else line
        case RuleAction.ADD | RuleAction.REMOVE:
            return line
        case _:
            assert_never(action)


def listing_text(listing: Listing) -> str:
    amendment = listing.amendment
    marks = [
        amendment.origin.reference,
        "optional" if amendment.optional else "",
        "on" if listing.on else "off",
    ]
    lines = [tabular.titled_line(amendment.id, "; ".join(filter(None, marks)))]
    texts = [amendment.summary, *remarks(amendment.origin)]
    if listing.needs:
        texts.append(f"needs {', '.join(listing.needs)}")
    if amendment.excludes:
        texts.append(f"excludes {', '.join(mention.name for mention in amendment.excludes)}")
    texts += [_change_text(change) for change in listing.changes if not change.action.defines]
    if added := [change.address for change in listing.changes if change.action.defines]:
        texts.append(f"adds {', '.join(added)}")
    return "\n".join(lines + [tabular.paragraph(text, "  ", "      ") for text in texts if text])


def listing_json(listing: Listing) -> dict[str, Any]:
    amendment, origin = listing.amendment, listing.amendment.origin
    return {
        "id": amendment.id,
        "page": origin.page,
        "summary": amendment.summary,
        "on": listing.on,
        "optional": amendment.optional,
        "note": origin.note,
        "ruling": origin.ruling,
        "alternative": origin.alternative,
        "needs": listing.needs,
        "edits": list(dict.fromkeys(change.address for change in listing.changes)),
        "changes": [
            {"action": action.key, "address": address, "from": old, "to": new}
            for action, address, old, new in listing.changes
        ],
    }


def differences_text(variants: Sequence[str], differing: list[RuleDifference]) -> str:
    lines = []
    for address, texts, amendments in differing:
        rows = [[name, text or "(not there)"] for name, text in zip(variants, texts, strict=True)]
        lines.append(tabular.titled_line(address, ", ".join(amendments)))
        lines += tabular.aligned(rows, right=False)
    return "\n".join(lines) or "These rules do not differ."


def differences_json(
    variants: Sequence[str], differing: list[RuleDifference], books: list[Rulebook]
) -> dict[str, Any]:
    names = {name for rule_difference in differing for name in rule_difference.amendments}
    by_id = {listing.amendment.id: listing for book in books for listing in listings(book)}
    return {
        "variants": list(variants),
        "differences": [
            {"address": address, "formulas": texts, "amendments": amendments}
            for address, texts, amendments in differing
        ],
        "amendments": [listing_json(listing) for name, listing in by_id.items() if name in names],
    }
