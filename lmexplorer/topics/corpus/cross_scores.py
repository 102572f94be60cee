"""The held-out part of each of some texts, scored by a model of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models import registry
from lmexplorer.models.code_length.sentences import SentenceCodes
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Split
from lmexplorer.text.splits import Part
from lmexplorer.text.text import Text
from lmexplorer.text.tokenizers import word_tokenizer
from lmexplorer.topics.corpus.sides import Side, SideChoice, comparable_sides

MOST_SIDES = 16
_MODEL = "modified-kneser-ney"
_HELD_OUT = 0.1


@dataclass(frozen=True, eq=False)
class CrossScore:
    """One text under one model."""

    token_bits: Floats
    """With the spelling of each unknown token."""
    sentences: SentenceCodes

    @property
    def bits_per_character(self) -> float:
        return self.sentences.summed().bits_per_character


@dataclass(frozen=True, eq=False)
class CrossScores:
    sides: list[Side]
    held_out: list[Part]
    training_tokens: list[int]
    scores: list[list[CrossScore]]
    """By text, then by model."""

    def gap(self, text: int, model: int) -> float:
        """How many more bits per character a text costs under a model than under its own."""
        return self.scores[text][model].bits_per_character - self.scores[text][text].bits_per_character

    def caption(self) -> str:
        sizes = "; ".join(
            f"{side.full_name}, {trained:,} and {len(part.tokens()):,}"
            for side, trained, part in zip(self.sides, self.training_tokens, self.held_out, strict=True)
        )
        unit = self.held_out[0].text.tokenizer.unit
        return f"Modified Kneser-Ney trigrams of {unit}s. Training and held-out tokens: {sizes}."


def cross_score_choices(choices: Sequence[SideChoice], monitor: Monitor = SILENT) -> CrossScores:
    """The first two are those that are compared. Any other that is too short to model is left out."""
    return cross_score(comparable_sides([each.side() for each in choices], monitor), monitor, needed=2)


def cross_score(sides: Sequence[Side], monitor: Monitor = SILENT, needed: int = MOST_SIDES) -> CrossScores:
    """The sides must be `comparable_sides`. Every model is of the same kind, so only their texts differ."""
    if len(sides) > MOST_SIDES:
        raise UserError(f"At most {MOST_SIDES} texts can be scored by each other's models, not {len(sides)}.")
    tokenizer = sides[0].part.text.tokenizer
    if tokenizer.learns:
        # Each model would learn pieces of its own, and a gap can be split only over shared tokens.
        sides = [Side(side.name, side.part.read_as(word_tokenizer(tokenizer))) for side in sides]
    corpora = {side: _divided(side) for side in sides}
    for number, side in enumerate(sides):
        if side.part.written.rebuilt:
            problem = "was saved without its spelling and spacing: open its file again"
        elif not len(corpora[side].dev):
            problem = "is too short to hold out a part of it for its model"
        else:
            continue
        if number < needed:
            raise UserError(f"{side.name} {problem}.")
        del corpora[side]
    held_out = [corpus.parts["dev"] for corpus in corpora.values()]
    settings = registry.trainable_type(_MODEL).settings_type.parse({"order": 3})
    scores: list[list[CrossScore]] = [[] for _ in corpora]
    for number, (side, corpus) in enumerate(corpora.items()):
        model = registry.train(corpus, _MODEL, settings, SILENT)
        for row, part in enumerate(held_out):
            monitor.progress(
                (number + row / len(held_out)) / len(corpora), f"Scoring by a model of {side.name}"
            )
            scored = model.score(part).detail
            scores[row].append(
                CrossScore(np.add(scored.token_bits, scored.spelling_bits), scored.sentence_codes)
            )
    return CrossScores(list(corpora), held_out, [len(corpus.train) for corpus in corpora.values()], scores)


def _divided(side: Side) -> Corpus:
    """A corpus keeps its own dev part and vocabulary. Of any other side a tenth is held out."""
    if side.corpus and len(side.corpus.dev):
        return side.corpus
    part = side.part
    text = part.text if part.chosen.all() else Text.of(part.written, part.text.tokenizer)
    return Corpus.build(side.name, text, Split(dev=_HELD_OUT))
