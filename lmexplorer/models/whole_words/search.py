"""Finding the likeliest whole words after a context, with few calls of the model."""

import heapq
import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.explaining.terms import Quantity, Term, apply
from lmexplorer.models.explaining.working import Equation, Working
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.whole_words.piece_kinds import PieceKinds
from lmexplorer.text.vocabulary import Vocabulary

Pieces = tuple[int, ...]
_Branch = tuple[float, Pieces, bool]
"""Minus the probability of some pieces, the pieces, and whether the word has ended."""
_MOST_PIECES = 24
_MOST_BRANCHES = 50


class PieceModel(Protocol):
    """What the search needs of a `Model`, which imports this file."""

    vocabulary: Vocabulary

    def distribution(self, context: Ints) -> Floats: ...

    def distributions_after(self, context: Ints, continuations: Sequence[Ints]) -> Sequence[Floats]: ...

    def working(self, context: Ints, word: int) -> Working: ...


class PieceSequence(NamedTuple):
    """One way to put a word together."""

    probability: float
    pieces: Pieces
    with_end: bool
    """Whether the probability includes that the word stops after these pieces."""


class SearchEffort(NamedTuple):
    calls: int
    """Of the model."""
    width: int
    """How many beginnings of words a call reads."""


class _Next(NamedTuple):
    """What the model expects after some pieces."""

    p: Floats
    end: float
    """The probability of the pieces that do not go on with the word."""
    going_on: list[int]
    """The likeliest of those that do."""


class WordSearch:
    """It remembers all that the model has said after this context. One thread may read while others look."""

    def __init__(self, model: PieceModel, context: Ints, kinds: PieceKinds) -> None:
        self.model, self.context, self.kinds = model, context, kinds
        self._going_on = np.flatnonzero(kinds.goes_on)
        self.after: dict[Pieces, _Next] = {(): self._summary(model.distribution(context))}

    def read(self, beginnings: Iterable[Pieces]) -> None:
        """Ask the model, in one call, what follows each of these."""
        if new := [pieces for pieces in dict.fromkeys(beginnings) if pieces not in self.after]:
            rows = self.model.distributions_after(self.context, [np.array(each, np.int32) for each in new])
            self.after.update({pieces: self._summary(p) for pieces, p in zip(new, rows, strict=True)})

    def _summary(self, p: Floats) -> _Next:
        going_on = likeliest(p, _MOST_BRANCHES, self._going_on).tolist()
        return _Next(p, float(p.sum(where=~self.kinds.goes_on)), going_on)

    def spelling(self, pieces: Pieces, with_end: bool) -> PieceSequence:
        """All the beginnings that it needs must have been read."""
        p = math.prod(float(self.after[pieces[:n]].p[piece]) for n, piece in enumerate(pieces))
        return PieceSequence(p * self.after[pieces].end if with_end else p, pieces, with_end)

    def likeliest(
        self, typed: str, count: int, effort: SearchEffort, is_wanted: Callable[[], bool] = lambda: True
    ) -> dict[str, PieceSequence]:
        """The likeliest words that begin as `typed`, which has the space before the word if there is one.

        The likeliest beginning is always taken further first, so words are found in their order. When the
        effort is spent, or the answer no longer `is_wanted`, a beginning counts as a word as it stands.
        """
        target, calls = typed.encode(errors="replace"), effort.calls
        found: dict[str, PieceSequence] = {}
        queue: list[_Branch] = [(-1.0, (), False)]
        while queue and len(found) < count:
            calls = calls if is_wanted() else 0
            held: list[_Branch] = []
            unread: list[Pieces] = []
            while queue and len(found) + len(held) < count and len(unread) < effort.width:
                negative_p, pieces, ended = entry = heapq.heappop(queue)
                if not ended and pieces in self.after:
                    for branch in self._branches(-negative_p, pieces, target, count):
                        heapq.heappush(queue, branch)
                elif unread or (calls and not ended):
                    held.append(entry)
                    if not ended:
                        unread.append(pieces)
                elif word := self._word(pieces, target):
                    found.setdefault(
                        word, PieceSequence(-negative_p, pieces, ended and self.kinds.can_grow(word))
                    )
            if unread:
                self.read(unread)
                calls -= 1
            for entry in held:
                heapq.heappush(queue, entry)
        return found

    def _branches(self, p: float, pieces: Pieces, target: bytes, count: int) -> list[_Branch]:
        kinds, after, spelt = self.kinds, self.after[pieces], self._spelt(pieces)
        word = self._word(pieces, target)
        if word and not self.kinds.can_grow(word):
            return [(-p, pieces, True)]
        if len(spelt) < len(target) or not spelt.strip():
            fitting = kinds.fitting(target[len(spelt) :])
            if spelt.strip():
                fitting = fitting[kinds.goes_on[fitting]]
            else:
                may_open = kinds.is_lettered & ~kinds.is_spaced if spelt else kinds.may_open_word
                fitting = fitting[may_open[fitting]]
            following = likeliest(after.p, 2 * count, fitting).tolist()
        else:
            following = after.going_on[:count] if len(pieces) < _MOST_PIECES else []
        branches = [(-p * float(after.p[piece]), (*pieces, piece), False) for piece in following]
        if word:
            branches.append((-p * after.end, pieces, True))
        return [branch for branch in branches if branch[0] < 0]

    def _spelt(self, pieces: Pieces) -> bytes:
        return b"".join(self.kinds.spelt[piece] for piece in pieces)

    def _word(self, pieces: Pieces, target: bytes) -> str:
        """What the pieces spell, unless that stops short of what was typed or inside a character."""
        spelt = self._spelt(pieces)
        word = spelt.decode(errors="replace").strip()
        return word if len(spelt) >= len(target) and not word.endswith(("\ufffd", "'")) else ""

    def working(self, word: str, spelling: PieceSequence) -> Working:
        """The model's own working for each piece, and then their product."""
        steps: list[Equation] = []
        notes: dict[str, None] = {}
        factors: list[Term] = []
        for number, piece in enumerate(spelling.pieces):
            before = np.array([*self.context.tolist(), *spelling.pieces[:number]], np.int32)
            working = self.model.working(before, piece)
            steps += working.steps
            notes |= dict.fromkeys(working.notes)
            factors.append(working.steps[-1].name)
        if spelling.with_end:
            factors.append(Quantity(self.after[spelling.pieces].end, "E", word))
        product = apply("*", *factors) if len(factors) > 1 else factors[0]
        names = " ".join(self.kinds.names[piece] for piece in spelling.pieces)
        remark = "Each piece in turn, and then the end of the word." if spelling.with_end else ""
        steps.append(Equation(Quantity(product.value, "P", names, "pieces"), product, remark))
        return Working(tuple(steps), notes=tuple(notes))
