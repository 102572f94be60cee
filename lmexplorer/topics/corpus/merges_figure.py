"""Byte-pair encoding, one merge at a time."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Passage, Table
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.tokenizers.pieces import piece_name
from lmexplorer.text.tokenizers.subwords import SubwordTokenizer

_ROWS_BEFORE, _ROWS = 2, 5
_OLD, _NEW = -0.3, 1.0
"""Shades: the two signs have a colour each."""


@dataclass(frozen=True)
class MergeStep:
    """The key of a merge: a click shows the sentence after it."""

    number: int


class NamedMerge(NamedTuple):
    left: str
    right: str
    joined: str
    occurrences: int


def subword_tokenizer(corpus: Corpus, monitor: Monitor = SILENT) -> SubwordTokenizer:
    """The corpus's own, or else the one that it would have if it were read as subwords."""
    tokenizer = corpus.vocabulary.tokenizer
    if not isinstance(tokenizer, SubwordTokenizer):
        unlearned = tokenizer_for(tokenizer.reading.replace(tokens="subwords"))
        tokenizer = unlearned.learn(corpus.parts["train"].written, monitor)
    assert isinstance(tokenizer, SubwordTokenizer)
    return tokenizer


def merges_caption(corpus: Corpus, tokenizer: SubwordTokenizer) -> str:
    case = "folded" if tokenizer.folds else "kept"
    return f"Byte-pair encoding, learned on the training text of {corpus.title}, with case {case}."


class Regrouping:
    """A sentence after any number of merges. Each piece comes from one merge, so it can be taken apart."""

    def __init__(self, tokenizer: SubwordTokenizer, sentence: str) -> None:
        self.merges = [
            NamedMerge(piece_name(a.encode()), piece_name(b.encode()), piece_name((a + b).encode()), count)
            for a, b, count in tokenizer.merges
        ]
        self._made_by = {merge.joined: number for number, merge in enumerate(self.merges, 1)}
        self._last = tokenizer.pieces(sentence)
        self.uses: dict[int, int] = {}
        """For each merge that changes the sentence, in how many places."""
        waiting = list(self._last)
        while waiting:
            if number := self._made_by.get(waiting.pop()):
                self.uses[number] = self.uses.get(number, 0) + 1
                waiting += self.merges[number - 1][:2]

    def after(self, step: int) -> list[str]:
        pieces, waiting = [], self._last[::-1]
        while waiting:
            piece = waiting.pop()
            if (number := self._made_by.get(piece, 0)) > step:
                waiting += [self.merges[number - 1].right, self.merges[number - 1].left]
            else:
                pieces.append(piece)
        return pieces

    def passage(self, step: int, caption: str) -> Passage:
        """The sentence before and after a merge, and after them all."""
        step, total = min(step, len(self.merges)), len(self.merges)
        after = self.after(step)
        if step:
            left, right, joined, count = self.merges[step - 1]
            title = f"Merge {step:,} of {total:,}: {left} + {right} → {joined}"
            subtitle = f"The commonest pair left in the training text: {count:,} times."
            if step not in self.uses:
                subtitle += " This sentence does not have it."
            before: list[tuple[str, float]] = []
            for piece in after:
                before += [(left, _NEW), (right, _NEW)] if piece == joined else [(piece, _OLD)]
            lines = {"Before": before, "After": [(each, _NEW if each == joined else _OLD) for each in after]}
        else:
            title = f"Before the first of {total:,} merges"
            subtitle = "Each character is a piece, and ▁ is the space before a word."
            lines = {"At first": [(piece, _OLD) for piece in after]}
        if step < total:
            lines["After all the merges"] = [(piece, _OLD) for piece in self._last]
        return replace(self._lines(lines), title=title, subtitle=subtitle, caption=caption)

    def _lines(self, lines: dict[str, list[tuple[str, float]]]) -> Passage:
        shown: list[tuple[str, float]] = []
        given = []
        for name, line in lines.items():
            given.append(len(shown))
            shown += [(f"{name}: {len(line):,} pieces", math.nan), ("\n", math.nan), *line, ("\n", math.nan)]
        tokens, values = zip(*shown, strict=True)
        numbers = [self._made_by.get(token) for token in tokens]
        tips = [
            f"{token}\nMade by merge {number:,}. Click to go there" if number else token
            for token, number in zip(tokens, numbers, strict=True)
        ]
        columns = [
            Column("When", list(lines)),
            Column("Pieces", [len(line) for line in lines.values()], "count"),
            Column("Sentence", [" ".join(piece for piece, _ in line) for line in lines.values()]),
        ]
        keys = [MergeStep(number) if number else None for number in numbers]
        return Passage(tokens, values, limits=(-1, 1), given=given, keys=keys, tips=tips, data=Table(columns))

    def table(self, caption: str, around: int | None = None) -> Table:
        """All the merges, or a few around one."""
        numbers = range(1, len(self.merges) + 1)
        if around is not None:
            around = min(around, len(numbers))
            first = max(min(around - 1 - _ROWS_BEFORE, len(numbers) - _ROWS), 0)
            numbers = numbers[first : first + _ROWS]
        merges = [self.merges[number - 1] for number in numbers]
        columns = [
            Column("Merge", list(numbers), "count", align="left"),
            Column("Pair", [f"{merge.left} + {merge.right}" for merge in merges]),
            Column("New piece", [merge.joined for merge in merges]),
            Column(
                "Count in training",
                [merge.occurrences for merge in merges],
                "count",
                help="How often the two stood side by side when their turn came.",
            ),
            Column("In this sentence", [self.uses.get(number, 0) for number in numbers], "count"),
        ]
        return Table(
            columns,
            title="The merges, in the order in which they were learned" if around is None else "",
            caption=caption,
            keys=[MergeStep(number) for number in numbers],
            highlighted=[numbers.index(around)] if around else (),
        )
