"""P(word | context) under a model of pieces, for the words and punctuation marks that a word model has.

    P(word | context) = P(its pieces, one after another) × E(word) / E(the word before)

E is the probability that the next piece does not go on with a word. Dividing by it takes the last word of the
context as finished, as a word model does. A word is cut as the tokenizer would cut it, and in no other way.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.models.explaining.terms import Quantity, Term
from lmexplorer.models.explaining.working import Equation, Working
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.whole_words.piece_kinds import PieceKinds
from lmexplorer.models.whole_words.search import PieceModel, Pieces, PieceSequence, SearchEffort, WordSearch
from lmexplorer.text.text import END, START, SYMBOLS
from lmexplorer.text.tokenizers import word_tokenizer
from lmexplorer.text.tokenizers.base import lower_case
from lmexplorer.text.tokenizers.pieces import BLANKS
from lmexplorer.text.typed import typed_spans

_MOST_LISTED = 50
_SHOWN_WORDS = 3
_NEGLIGIBLE = 1e-4
"""A spelling is left out if even its first piece is this much less likely than the whole main spelling."""
_THOROUGH, _SHORT = SearchEffort(calls=60, width=12), SearchEffort(calls=3, width=24)


class NextWords:
    """With `fold`, a word stands for its forms with and without capitals, as in a model that folds case."""

    def __init__(self, model: PieceModel, context: str, fold: bool = False) -> None:
        self.model, self.tokenizer = model, model.vocabulary.tokenizer
        self.fold = fold or self.tokenizer.folds
        self.kinds = PieceKinds.of(model.vocabulary)
        spans = typed_spans(context, self.tokenizer)
        if spans and self.tokenizer.join([spans[-1].token], opening=False) == " ":
            spans.pop()  # a model of characters keeps a last space
        self.search = WordSearch(model, model.vocabulary.ids(span.token for span in spans), self.kinds)
        in_sentence = bool(spans) and spans[-1].token != SYMBOLS[END]
        chunks = BLANKS.sub(" ", context).split() or [SYMBOLS[START]]
        self._last_chunk = chunks[-1] if in_sentence else ""
        self._shown_context = ("…" if len(chunks) > _SHOWN_WORDS else "") + " ".join(chunks[-_SHOWN_WORDS:])
        last = word_tokenizer(self.tokenizer).split(self._last_chunk)[-1:]
        self._last_word = last[0] if last and self.kinds.can_grow(last[0]) else ""
        self._may_follow = ~self.kinds.goes_on if self._last_word else np.ones(len(self.kinds.names), bool)
        self._total = (self.search.after[()].end if self._last_word else 1.0) or 1.0

    def likeliest(self, count: int) -> list[tuple[str, float]]:
        """The likeliest words and marks, with their probabilities."""
        effort = _SHORT if self.kinds.has_most_words else _THOROUGH
        words = list(self.search.likeliest(" ", count, effort))
        if not self._last_word:
            words += self.search.likeliest("", count, effort)
        p = self.search.after[()].p * self._may_follow
        marks = {mark: p[pieces].sum() for mark, pieces in self.kinds.marks.items()}
        words += sorted(filter(marks.__getitem__, marks), key=marks.__getitem__, reverse=True)[:count]
        words = list(dict.fromkeys(map(lower_case, words) if self.fold else words))
        found = np.nan_to_num(self.probabilities(words))
        return [(words[i], float(found[i])) for i in likeliest(found, count, np.flatnonzero(found)).tolist()]

    def probabilities(self, words: Sequence[str]) -> Floats:
        """NaN for a symbol that the model does not predict, or capitals that it folds."""
        sums = [
            sum(each.probability for each in found) if found else np.nan for found in self._spellings(words)
        ]
        return np.array(sums) / self._total

    def working(self, word: str) -> Working:
        spellings = sorted(self._spellings([word])[0], reverse=True)
        if not spellings:
            return Working.never(word)
        working = self.search.working(word, spellings[0])
        formula: Term = working.steps[-1].name
        remarks = []
        if rest := sum(each.probability for each in spellings[1:]):
            formula = formula + Quantity(rest, "P", subscript="others")
            shown = (" ".join(self.kinds.names[i] for i in each.pieces) for each in spellings[1:4])
            more = " and more" if len(spellings) > 4 else ""
            remarks.append(f"The other ways to write it: {', '.join(f'“{each}”' for each in shown)}{more}.")
        if self._last_word:
            formula = formula / Quantity(self._total, "E", self._last_word)
            remarks.append(f"The division takes “{self._last_word}” as a finished word.")
        name = Quantity(formula.value, "P", f"{word} | {self._shown_context}")
        return replace(working, steps=(*working.steps, Equation(name, formula, " ".join(remarks))))

    def _spellings(self, words: Sequence[str]) -> list[list[PieceSequence]]:
        """In at most two calls of the model: for each word's main spelling, and for the others that count."""
        search, first = self.search, self.search.after[()].p
        cuts = [sorted(self._cuts(word), key=lambda pieces: -first[pieces[0]]) for word in words]

        def spell(chosen: list[list[Pieces]]) -> list[list[PieceSequence]]:
            ends = list(map(self.kinds.can_grow, words))
            search.read(
                pieces[:length]
                for with_end, each in zip(ends, chosen, strict=True)
                for pieces in each
                for length in range(len(pieces) + 1 if with_end else len(pieces))
            )
            return [
                [search.spelling(cut, end) for cut in each] for end, each in zip(ends, chosen, strict=True)
            ]

        mains = spell([each[:1] for each in cuts])
        return spell(
            [
                each[:1] + [cut for cut in each[1:] if first[cut[0]] > _NEGLIGIBLE * main[0].probability]
                for each, main in zip(cuts, mains, strict=True)
            ]
        )

    def _cuts(self, word: str) -> list[Pieces]:
        """The pieces of each way to write a word here: with and without a space, and with capitals."""
        vocabulary, tokenizer = self.model.vocabulary, self.tokenizer
        cuts: list[Pieces] = [(i,) for i in self.kinds.marks.get(word, ()) if vocabulary.predicted[i]]
        is_own_form = not tokenizer.folds or word == lower_case(word)
        if is_own_form and word not in SYMBOLS and word not in tokenizer.special_tokens():
            forms = [word]
            if self.fold and not tokenizer.folds:
                forms += [word.capitalize(), word.upper()]
            before = [span.token for span in tokenizer.spans(self._last_chunk)]
            for written in (space + form for form in forms for space in (" ", "")):
                tokens = [span.token for span in tokenizer.spans(self._last_chunk + written)]
                if tokens[: len(before)] == before and len(tokens) > len(before):
                    cuts.append(tuple(vocabulary.ids(tokens[len(before) :]).tolist()))
        return [cut for cut in dict.fromkeys(cuts) if self._may_follow[cut[0]]]


def likeliest_words(model: PieceModel, context: str, top: int) -> list[tuple[str, float]]:
    if not 0 < top <= _MOST_LISTED:
        raise UserError(f"Pieces make endless words, so top must be from 1 to {_MOST_LISTED}, not {top}.")
    return NextWords(model, context).likeliest(top)
