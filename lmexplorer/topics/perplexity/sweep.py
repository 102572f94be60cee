"""Perplexity against one setting, or against the amount of training text, for several models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

from lmexplorer.core.errors import UserError
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor, ProgressOnly
from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.base import Model, TrainableModel
from lmexplorer.models.mixture.held_out import members_for_measuring
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.lookup import Lookup
from lmexplorer.models.ngram.model import NgramModel
from lmexplorer.models.scoring.score import Score
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.measurements import (
    CorpusCaption,
    Measurements,
    Plan,
    PlanInputs,
    dev_is_held_out,
)

SIZE = "training_size"
"""What is swept when it is no setting. Its values are shares of the training text."""
MERGES = "merges"
"""The corpus is read as subwords anew for each value, so points are ranked by bits per character."""
TRAINING_TOKENS = 100_000
"""The training perplexity is measured on about so many."""

SweptValue = float | str
"""A number, or one of a setting's choices."""


@dataclass(frozen=True)
class Candidate:
    """The model behind one curve."""

    name: str
    settings: Settings
    style: int = 0
    members: tuple[str, ...] = ()
    """The labels of the models that a mixture mixes."""

    @property
    def kind(self) -> type[TrainableModel]:
        return registry.trainable_type(self.name)

    @property
    def quick(self) -> bool:
        return issubclass(self.kind, NgramModel)

    def at(self, variable: str, value: SweptValue) -> Settings:
        if variable in (SIZE, MERGES):
            return self.settings
        changes = {variable: value}
        if self.settings.fields()[variable].type is float and self.settings.values().get("tune"):
            changes["tune"] = False  # it would move the very number that is being swept
        return self.settings.replace(**changes)


@dataclass(frozen=True)
class SweepPoint:
    curve: int
    value: SweptValue
    tokens: int
    """Of training text."""
    train: Score
    dev: Score | None
    """None if the corpus is too short to hold any text out."""
    train_per_character: float | None = None
    dev_per_character: float | None = None
    """In bits. Only a sweep of merges has these two."""

    def height(self, known: bool = False, dev: bool = True) -> float | None:
        """What the point is drawn and ranked by: bits per character if it has them, or else perplexity."""
        if self.train_per_character is not None:
            return self.dev_per_character if dev else self.train_per_character
        score = self.dev if dev else self.train
        return perplexity(score, known) if score else None


@dataclass(frozen=True)
class SweepPlan(Plan[SweepPoint]):
    kind = "sweep"

    variable: str
    values: Sequence[SweptValue]
    candidates: Sequence[Candidate]

    def missing(self, done: Sequence[SweepPoint]) -> list[tuple[SweptValue, int]]:
        """The values and curves still to be worked out."""
        known = {(point.value, point.curve) for point in done}
        pairs = product(self.values, range(len(self.candidates)))
        return [pair for pair in pairs if pair not in known]

    def seconds(self, corpus: Corpus) -> float:
        """Roughly how long training will take."""
        return sum(
            each.kind.estimate(corpus, each.at(self.variable, value)).seconds * self._share(value)
            for value in self.values
            for each in self.candidates
            if not each.members
        )

    def model_labels(self) -> list[str]:
        return list(dict.fromkeys(label for each in self.candidates for label in each.members))

    def run(self, inputs: PlanInputs, done: Sequence[SweepPoint], monitor: Monitor) -> None:
        corpus, members = self._held_out(inputs, monitor)
        if dev_is_held_out(corpus):
            monitor.publish(CorpusCaption(corpus.describe()))
        todo, training = self.missing(done), None
        order = self._longest_ngram(corpus)
        first_problem = ""
        for n, (value, curve) in enumerate(todo):
            candidate = self.candidates[curve]
            stage = ProgressOnly(monitor.step(n, len(todo)))
            stage.progress(0, "Sweeping")
            if training is None or (self.variable in (SIZE, MERGES) and value != todo[n - 1][0]):
                whole = self.read(corpus, value, stage.part(0, 0))
                ngram_order = 0 if self.variable == MERGES else order
                training = _TrainingShare(whole, self._share(value), ngram_order, stage.part(0, 0))
            settings = candidate.at(self.variable, value)
            sources = [members[label] for label in candidate.members]
            try:
                model = registry.train(training.corpus, candidate.name, settings, stage, sources)
            except UserError as error:  # such as more folds than there are sentences
                where = value if isinstance(value, str) else f"{value:g}"
                first_problem = first_problem or f"No point for {candidate.kind.title} at {where}: {error}"
                monitor.notice(first_problem)
            else:
                train, dev = training.scores(model)
                point = SweepPoint(curve, value, training.tokens, train, dev)
                if self.variable == MERGES:
                    on_dev = dev.bits_per_character if dev else None
                    point = replace(
                        point, train_per_character=train.bits_per_character, dev_per_character=on_dev
                    )
                monitor.publish(point)

    def read(self, corpus: Corpus, value: SweptValue, monitor: Monitor = SILENT) -> Corpus:
        """The corpus in the tokens that it has at this value."""
        if self.variable != MERGES:
            return corpus
        return corpus.read_as(corpus.text.reading.replace(tokens="subwords", merges=value), monitor=monitor)

    @classmethod
    def restore(cls, record: Record) -> Self:
        """A lesson may leave out a candidate's settings, style and members."""
        candidates = [
            Candidate(
                each["name"],
                registry.trainable_type(each["name"]).settings_type.parse(each.get("settings", {})),
                each.get("style", n),
                tuple(each.get("members", ())),
            )
            for n, each in enumerate(record["candidates"])
        ]
        return cls(record["variable"], list(record["values"]), candidates)

    def restore_point(self, record: Record) -> SweepPoint:
        dev = Score(**record["dev"]) if record["dev"] else None
        scores: Record = {"train": Score(**record["train"]), "dev": dev}
        return SweepPoint(**(record | scores))

    def _share(self, value: SweptValue) -> float:
        """How much of the training text is used at this value."""
        return float(value) if self.variable == SIZE else 1

    def _held_out(self, inputs: PlanInputs, monitor: Monitor) -> tuple[Corpus, dict[str, Model]]:
        """The corpus with a dev part, and the members of any mixtures, none of which has seen that part."""
        labels = self.model_labels()
        for label in labels:
            if label not in inputs.models:
                raise UserError(f"“{label}” has to be trained before it can be mixed.")
        members = [inputs.models[label] for label in labels]
        corpus, members = members_for_measuring(members, inputs.required_corpus(), monitor.part(0, 0))
        return corpus, dict(zip(labels, members, strict=True))

    def _longest_ngram(self, corpus: Corpus) -> int:
        """The highest order of the n-gram models, or 0 for none. One that will not fit is refused now."""
        longest = 0
        for candidate, value in product(self.candidates, self.values):
            if candidate.quick:
                settings = candidate.at(self.variable, value)
                require_memory(candidate.kind.estimate(corpus, settings).memory, "This sweep")
                longest = max(longest, settings.values()["order"])
        return longest


Sweep = Measurements[SweepPlan, SweepPoint]


def lowest_point(sweep: Sweep, known: bool) -> SweepPoint | None:
    """The point of lowest dev perplexity, with unknown tokens or without. None if none is finite."""
    scored = [(point.height(known), point) for point in sweep.points]
    finite = [(value, point) for value, point in scored if value is not None and math.isfinite(value)]
    return min(finite, key=lambda pair: pair[0])[1] if finite else None


def best_point(sweep: Sweep) -> SweepPoint | None:
    """The point that is lowest both with unknown tokens and without them, if there is one."""
    lowest = lowest_point(sweep, known=False)
    return lowest if lowest is lowest_point(sweep, known=True) else None


def perplexity(score: Score, known: bool) -> float:
    return score.known_perplexity if known else score.perplexity


class _TrainingShare:
    """A share of the training text. It is counted, and the texts looked up, once for all n-gram models."""

    def __init__(self, whole: Corpus, share: float, order: int, monitor: Monitor) -> None:
        self.share, self.corpus = share, whole.fraction(share)
        self.tokens = whole.vocabulary.tokens_in(self.corpus.train)
        self._texts = [whole.fraction(min(share, TRAINING_TOKENS / len(whole.train))).train]
        if dev_is_held_out(whole):
            self._texts.append(whole.dev)
        self._lookups = []
        if order:
            trie = counts_of(self.corpus, order, monitor)
            self._lookups = [Lookup(trie, whole.vocabulary, ids) for ids in self._texts]

    def scores(self, model: Model) -> tuple[Score, Score | None]:
        """On the training text and on the dev text."""
        if isinstance(model, NgramModel) and self._lookups:
            train, *dev = (model.score_of(lookup) for lookup in self._lookups)
        else:
            train, *dev = (model.score(ids) for ids in self._texts)
        return train, dev[0] if dev else None
