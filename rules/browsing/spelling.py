"""The known words that a typed word may stand for, by plural, spelling, start or slip of a key."""

from collections.abc import Collection

from wainwright.rules.sources.words import in_american

_OTHER_FORM, _SLIP, _UNFINISHED = 0.95, 0.9, 0.8
_SHORTEST_START = 3
_SHORTEST_SLIP = 5  # a shorter word is one letter from too many others


def forms_of(word: str) -> set[str]:
    """A word in the singular and the plural. Some of these are no words, and match nothing."""
    if len(word) < _SHORTEST_START or not word.isalpha():
        return {word}
    forms = {word, f"{word}s"}
    if word.endswith(("s", "x", "ch", "sh")):
        forms.add(f"{word}es")
    if word.endswith("y"):
        forms.add(f"{word[:-1]}ies")
    if word.endswith("s") and len(word) > _SHORTEST_START:
        forms.add(word[:-1])
    if word.endswith(("ses", "xes", "ches", "shes")):
        forms.add(word[:-2])
    if word.endswith("ies"):
        forms.add(f"{word[:-3]}y")
    return forms


def spellings_of(word: str, known: Collection[str], in_names: Collection[str]) -> dict[str, float]:
    """The words that `word` may be meant for, each with how likely that is.

    Only a word that is not `known` is taken for a slip, and only for a word of some name.
    """
    forms = forms_of(word) | forms_of(in_american(word))
    likelihoods = dict.fromkeys(forms, _OTHER_FORM) | {word: 1.0}
    is_a_name = any(form in in_names for form in likelihoods)
    if len(word) < _SHORTEST_START or not word.isalpha() or is_a_name:
        return likelihoods
    guesses = endings_of(word, in_names)
    if (
        not guesses
        and len(word) >= _SHORTEST_SLIP
        and all(form not in known for form in likelihoods)
    ):
        meant = (name for name in in_names if _is_a_slip(word, name))
        guesses = {form: _SLIP for name in meant for form in forms_of(name)}
    return guesses | likelihoods


def endings_of(start: str, in_names: Collection[str]) -> dict[str, float]:
    """The words that someone may be in the middle of typing."""
    return {name: _UNFINISHED for name in in_names if name.startswith(start) and start.isalpha()}


def _is_a_slip(typed: str, word: str) -> bool:
    """Whether one letter after the first is wrong, missing, extra or swapped with the next."""
    if typed[0] != word[0] or abs(len(typed) - len(word)) > 1 or len(word) < _SHORTEST_SLIP:
        return False
    shortest = min(len(typed), len(word))
    at = next((index for index in range(shortest) if typed[index] != word[index]), shortest)
    rest, wanted = typed[at:], word[at:]
    is_swapped = rest[:2] == wanted[1::-1] and rest[2:] == wanted[2:]
    return is_swapped or wanted[1:] in (rest, rest[1:]) or rest[1:] == wanted
