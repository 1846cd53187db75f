"""Amendments, as `wain rules` lists them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, assert_never

from wainwright.engine.audit import Listing, RuleDifference, history_of, listings
from wainwright.rules.browsing import WordedRule, address_title
from wainwright.rules.checking import Rulebook
from wainwright.rules.definitions import Formula, RuleAction
from wainwright.tools.formats import tabular
from wainwright.tools.formats.definitions import rule_in_words, version_cases
from wainwright.tools.formats.explanations import remarks

_IN_FULL_UP_TO = 20


class WordedChange(NamedTuple):
    """One thing that an amendment does, with a title for its address and words for its formulas."""

    action: RuleAction
    address: str
    title: str
    old: str  # empty unless it replaces a formula or a figure
    new: str


def worded_changes(listing: Listing) -> list[WordedChange]:
    book, own_id, changes = listing.book, listing.amendment.id, []
    for action, address, has_old, _ in listing.changes:
        title, old, new = address_title(book, address), "", ""
        if title == address:  # it has been removed
            title = address_title(book.before(own_id), address)
        if has_old:
            history = history_of(book, address)
            last = max(n for n, version in enumerate(history) if version.origin.amendment == own_id)
            old, new = ("; ".join(version_cases(book, history[n])) for n in (last - 1, last))
        changes.append(WordedChange(action, address, title, old, new))
    return changes


def listings_text(matching: list[Listing], show_all: bool) -> str:
    if show_all or len(matching) <= _IN_FULL_UP_TO:
        return (
            "\n\n".join(listing_text(listing, show_all) for listing in matching)
            or "No amendment matches."
        )
    rows = [
        [listing.amendment.label, "on" if listing.on else "off", listing.amendment.id]
        for listing in matching
    ]
    advice = "For what each one does, and any ruling, narrow the search or use --all."
    return "\n".join([*tabular.aligned(rows, indent="", right=False), "", tabular.dim(advice)])


def _change_text(action: RuleAction, subject: str, old: str, new: str) -> str:
    line = f"{action.key}s {subject}"
    match action:
        case RuleAction.SET:
            return f"{line}: {old} → {new}" if old else line
        case RuleAction.WRAP:
            return f"{line}: {new}" if new else line
        case RuleAction.ADD | RuleAction.REMOVE:
            return line
        case _:
            assert_never(action)


def _labels(books: Sequence[Rulebook], ids: Sequence[str]) -> str:
    """Some amendments by their labels, each with its id."""
    known = {name: rule.label for book in books for name, rule in book.ruleset.amendments.items()}
    return "; ".join(f"{known[name]} ({name})" if name in known else name for name in ids)


def listing_text(listing: Listing, as_code: bool) -> str:
    amendment = listing.amendment
    marks = [
        amendment.id,
        amendment.origin.reference,
        "optional" if amendment.optional else "",
        "on" if listing.on else "off",
    ]
    lines = [tabular.titled_line(amendment.label, "; ".join(filter(None, marks)))]
    texts = [amendment.summary, *remarks(amendment.origin)]
    excluded = [mention.name for mention in amendment.excludes]
    for verb, ids in (("needs", listing.needs), ("excludes", excluded)):
        if ids:
            texts.append(f"{verb} {', '.join(ids) if as_code else _labels([listing.book], ids)}")
    changes: list[tuple[RuleAction, str, str, str]] = [*listing.changes]
    if not as_code:
        changes = [
            (action, title, old, new) for action, _, title, old, new in worded_changes(listing)
        ]
    texts += [_change_text(*change) for change in changes if not change[0].defines]
    if added := [subject for action, subject, _, _ in changes if action.defines]:
        texts.append(f"adds {(', ' if as_code else '; ').join(added)}")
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


def _side_in_words(book: Rulebook, address: str, text: str) -> str:
    """What one ruleset has at an address, which may end in a member's key: `boat.price (when)`."""
    if history := history_of(book, address):
        return rule_in_words(book, history)
    member_address, _, key = address.removesuffix(")").partition(" (")
    kind, _, name = member_address.partition(".")
    member = book.kinds[kind].member(name) if key else None
    formula = dict(member.keys).get(key) if member else None
    return WordedRule(book, formula).words if isinstance(formula, Formula) else text


def _difference_title(books: Sequence[Rulebook], address: str) -> str:
    """The title of an address in the first ruleset that has it, with any key after it."""
    member_address, bracket, key = address.partition(" (")
    titles = (address_title(book, member_address) for book in books)
    title = next((title for title in titles if title != member_address), member_address)
    return title + bracket + key


def differences_text(
    variants: Sequence[str], differing: list[RuleDifference], books: list[Rulebook], as_code: bool
) -> str:
    lines = []
    for address, texts, amendments in differing:
        sides = [
            text and (text if as_code else _side_in_words(book, address, text))
            for book, text in zip(books, texts, strict=True)
        ]
        rows = [[name, side or "(not there)"] for name, side in zip(variants, sides, strict=True)]
        causes = ", ".join(amendments) if as_code else _labels(books, amendments)
        source = "; ".join(filter(None, (address, causes)))
        lines.append(tabular.titled_line(_difference_title(books, address), source))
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
