"""Writing out the millions of tokens of a version 1 text. The tokenizer is asked once about each case."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.text import layout
from lmexplorer.text.text import END, sentence_bounds
from lmexplorer.text.tokenizers.base import Tokenizer
from lmexplorer.text.tokenizers.words import OPENING_BRACKETS, PAIRED_MARKS

_BATCH_SENTENCES = 1 << 13
_MOST_ROUNDS = 20
"""Each settles at least one more quotation mark of every sentence."""


def written_lines(
    types: list[str], tokens: Ints, tokenizer: Tokenizer, spellings: Mapping[str, str]
) -> Iterator[bytes]:
    """Batches of sentences in UTF-8, with a line break after each."""
    inner = [tokenizer.join([word], spellings, opening=False) for word in types]
    opening = [tokenizer.join([word], spellings) for word in types]
    inner[END] = opening[END] = "\n"
    forms = [form.encode(errors="replace") for form in inner + opening]
    pieces = np.array(forms + [b" " + form for form in forms], object)
    is_word = np.array([any(map(str.isalnum, form)) for form in inner])
    spacing, bounds = _Spacing(inner, tokenizer), sentence_bounds(tokens)
    for start, stop in pairwise([*bounds[:-1:_BATCH_SENTENCES], bounds[-1]]):
        ids = tokens[start:stop].astype(np.intp)
        sentences = np.cumsum(np.roll(ids, 1) == END)
        words = np.flatnonzero(is_word[ids])
        chosen = ids + len(forms) * spacing.spaces_before(ids, sentences)
        chosen[words[np.diff(sentences[words], prepend=0) > 0]] += len(types)  # each sentence's first word
        yield b"".join(pieces[chosen].tolist())


class _Spacing:
    def __init__(self, forms: list[str], tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._is_paired = np.array([form in PAIRED_MARKS for form in forms])
        self._is_opening = np.array([form in ("\n", *OPENING_BRACKETS) for form in forms])
        stand_ins = [*(_stand_in(form, 0) for form in forms), *map(self._left_stand_in, forms)]
        self._stand_ins = sorted(set(stand_ins))
        numbers = {stand_in: number for number, stand_in in enumerate(self._stand_ins)}
        self._as_right, self._as_left = np.array([numbers[each] for each in stand_ins]).reshape(2, -1)
        self._has_space = cache(self._ask)

    def spaces_before(self, ids: Ints, sentences: Ints) -> Bools:
        """For each token of some whole sentences."""
        before = np.roll(ids, 1)
        pairs = self._as_left[before] * len(self._stand_ins) + self._as_right[ids]
        spaced = self._answers(4 * pairs)
        # Beside a quotation mark it matters which marks have opened a quotation, as far as that is known yet.
        marks = np.flatnonzero(self._is_paired[ids])
        marks = marks[np.argsort(ids[marks], kind="stable")]
        has_twin = (np.diff(ids[marks]) == 0) & (np.diff(sentences[marks]) == 0)
        later, earlier = marks[1:][has_twin], marks[:-1][has_twin]
        beside = np.union1d(marks, marks + 1)
        opens, is_quoted = np.zeros((2, len(ids)), bool)
        for _ in range(_MOST_ROUNDS):
            now = spaced[marks] | self._is_opening[before[marks]] | opens[marks - 1]
            if np.array_equal(now, opens[marks]):
                break
            opens[marks] = now
            is_quoted[later] = opens[earlier]
            spaced[beside] = self._answers(4 * pairs[beside] + 2 * opens[beside - 1] + is_quoted[beside])
        return spaced

    def _left_stand_in(self, form: str) -> str:
        takes_possessive = form.endswith("s") and not self._tokenizer.space_between(form, "'")
        return "boys" if takes_possessive else _stand_in(form, -1)

    def _answers(self, cases: Ints) -> Bools:
        distinct, case_of = np.unique(cases, return_inverse=True)
        return np.fromiter(map(self._has_space, distinct.tolist()), bool)[case_of]

    def _ask(self, case: int) -> bool:
        """Two stand-ins, whether the left one opens a quotation, and whether the right one is in one."""
        count = len(self._stand_ins)
        left, right, left_opens, is_quoted = np.unravel_index(case, (count, count, 2, 2))
        last, token = self._stand_ins[left], self._stand_ins[right]
        closes = last in PAIRED_MARKS and not left_opens
        before = (token if is_quoted else "") + ("a" if closes else "a ") + last
        return token != "\n" and bool(self._tokenizer.space_between(before, token))


def _stand_in(form: str, end: int) -> str:
    """One token for all that are spaced alike at their beginning (0) or their end (−1)."""
    if not (form and form[end].isalnum()):
        return form
    return "字" if layout.unspaced(form[end]) else "a"
