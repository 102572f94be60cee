"""The usual capitals of folded words, judged where a capital means something: in mid-sentence."""

import operator
from contextlib import suppress

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END, SYMBOLS, look_up, tally
from lmexplorer.text.tokenizers.base import Capitals

_OPENERS = frozenset((SYMBOLS[END], '"', "'"))
"""After these tokens any word may have a capital."""


def find_capitals(written: list[str], folded: list[str], tokens: Ints) -> Capitals:
    """`written` and `folded` are the two forms of each type of `tokens`."""
    has_capitals = np.fromiter(map(operator.ne, written, folded), bool)
    positions = np.flatnonzero(look_up(has_capitals, tokens))
    # Position -1 holds the last `END`, which so stands before the text too.
    positions = positions[~_openers(written).take(tokens.take(positions - 1))]
    form_ids = (np.cumsum(has_capitals, dtype=np.int32) - 1).take(tokens.take(positions))
    forms = [written[i] for i in np.flatnonzero(has_capitals).tolist()]
    return Capitals(forms, positions.astype(np.int32), form_ids)


def usual_spellings(part: Part, tokens: Ints, counts: Ints) -> dict[str, str]:
    """The commonest form of each word of a part, if it has capitals: "america" to "America".

    `tokens` are the part's, and `counts` says how often each type occurs in them.
    """
    text, capitals = part.text, part.text.capitals
    if not len(capitals.positions):
        return {}
    in_sentence = np.diff(np.searchsorted(capitals.positions, text.sentence_starts))
    form_counts = tally(capitals.form_ids[np.repeat(part.chosen, in_sentence)], len(capitals.forms))
    type_of_form = np.zeros(len(capitals.forms), np.int32)
    type_of_form[capitals.form_ids] = text.tokens[capitals.positions]
    is_opener = np.zeros(len(tokens), bool)
    for opener in np.flatnonzero(_openers(text.types)).tolist():  # so few that comparing beats looking up
        is_opener |= tokens == opener
    opening = tokens.take(np.flatnonzero(is_opener) + 1, mode="wrap")
    small_counts = counts - tally(opening, len(counts)) - np.bincount(type_of_form, form_counts, len(counts))
    usual = np.flatnonzero(form_counts > small_counts[type_of_form])
    # Later entries win, so each word is left with its commonest form.
    usual = usual[np.argsort(form_counts[usual], kind="stable")]
    words = (text.types[i] for i in type_of_form[usual].tolist())
    spellings = dict(zip(words, (capitals.forms[i] for i in usual.tolist()), strict=True))
    return dict(sorted(spellings.items()))


def _openers(types: list[str]) -> Bools:
    is_opener = np.zeros(len(types), bool)
    for opener in _OPENERS:
        with suppress(ValueError):
            is_opener[types.index(opener)] = True
    return is_opener
