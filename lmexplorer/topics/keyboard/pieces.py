"""Completing a word with a subword model."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from lmexplorer.models.base import Model
from lmexplorer.models.explaining.terms import Quantity
from lmexplorer.models.explaining.working import Equation, Working
from lmexplorer.models.whole_words.piece_kinds import PieceKinds
from lmexplorer.models.whole_words.search import PieceSequence, SearchEffort, WordSearch
from lmexplorer.text.text import SPACE
from lmexplorer.topics.keyboard.context import lead_in

_WORDS = 16
_MOST_SHORT_SEARCHES = 5
_LEAST_CONTEXT, _STRIDE = 1000, 2000
"""In characters. The context's start moves on in strides, so that a model seldom has to read it all again."""
_AT_HAND = SearchEffort(calls=0, width=1)
_SHORT, _THOROUGH = SearchEffort(calls=1, width=6), SearchEffort(calls=12, width=8)


@dataclass(frozen=True)
class Completions:
    search: WordSearch
    spellings: dict[str, PieceSequence]
    spaced: float | None
    """The probability of the space before the word, if there is one."""

    def probabilities(self) -> dict[str, float]:
        return {word: spelling.probability / (self.spaced or 1) for word, spelling in self.spellings.items()}

    def working(self, word: str) -> Working:
        if word not in self.spellings:
            remark = "The search among the model's pieces did not reach this word."
            return Working((Equation(Quantity(0, "P", word), Quantity(0), remark),))
        working = self.search.working(word, self.spellings[word])
        if not self.spaced:
            return working
        formula = working.steps[-1].name / Quantity(self.spaced, "P", subscript="space")
        step = Equation(Quantity(formula.value, "P", word), formula, "The space before it is known to come.")
        return replace(working, steps=(*working.steps, step))


class PieceCompleter:
    """The model is asked once for each word. Letters then only choose among its pieces, or lead a step on."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.on_progress: Callable[[], object] | None = None
        """If it is set, the model works in a thread, which calls this whenever there is more to show."""
        self._latest: tuple[str, WordSearch] | None = None
        self._asked: tuple[str, str] | None = None
        self._answer: Future[Completions] = Future()
        # Not a worker process, which would forget the context that the model has read.
        self._thread = ThreadPoolExecutor(1)

    def completions(self, before: str, prefix: str) -> Completions | None:
        """The likeliest words that start with `prefix`. With `on_progress`, what is known so far, if any."""
        is_new, self._asked = self._asked != (before, prefix), (before, prefix)
        if not self.on_progress:
            return self._search(before, prefix)
        if is_new:
            self._answer.cancel()
            self._answer = self._thread.submit(self._search, before, prefix)
            self._answer.add_done_callback(self._finished)
        if self._answer.done():
            return self._answer.result()
        latest = self._latest
        return (
            self._likeliest(latest[1], before, prefix, _AT_HAND) if latest and latest[0] == before else None
        )

    def _finished(self, search: Future[Completions]) -> None:
        if self.on_progress and not search.cancelled():
            self.on_progress()

    def _search(self, before: str, prefix: str) -> Completions:
        if not self._latest or self._latest[0] != before:
            kinds = self._latest[1].kinds if self._latest else PieceKinds.of(self.model.vocabulary)
            kinds.fitting(b" ")  # sorts the pieces, if this is the first time
            context = self.model.vocabulary.context(self._context(before))
            self._latest = before, WordSearch(self.model, context, kinds)
            if self.on_progress:
                self.on_progress()
        search = self._latest[1]
        if not search.kinds.has_most_words:
            return self._likeliest(search, before, prefix, _THOROUGH)
        if not prefix:
            return self._likeliest(search, before, prefix, _AT_HAND)
        # One call usually finishes the likeliest word. A rare name may take a few.
        for _ in range(_MOST_SHORT_SEARCHES):
            found = self._likeliest(search, before, prefix, _SHORT)
            best = next(iter(found.spellings.values()), None)
            if best and best.with_end:
                break
        return found

    def _context(self, before: str) -> str:
        if self.model.window is not None:
            return before[lead_in(before, len(before)) :]
        start = max(len(before) - _LEAST_CONTEXT, 0) // _STRIDE * _STRIDE
        text = before[lead_in(before, start) :]
        # A line break would be read only with the word after it, and so come too late to help.
        return text.replace("\n", " ") if self.model.vocabulary.tokenizer.lossless else text

    def _likeliest(self, search: WordSearch, before: str, prefix: str, effort: SearchEffort) -> Completions:
        if not before.strip():
            spaced = self.model.vocabulary.tokenizer.spans("a")[0].token.startswith(SPACE)
        else:
            spaced = before[-1].isspace() or not (
                prefix or self.model.vocabulary.tokenizer.runs_together(before[-1])
            )
        typed = " " + prefix if spaced else prefix
        spellings = search.likeliest(typed, _WORDS, effort, lambda: self._asked == (before, prefix))
        mass = float(search.after[()].p.sum(where=search.kinds.is_spaced)) if spaced else None
        return Completions(search, spellings, mass)
