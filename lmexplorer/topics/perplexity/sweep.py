"""Perplexity against one setting, or against the amount of training text, for several models."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Self

import numpy as np
import xxhash

from lmexplorer.core.errors import UserError
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor, Stage
from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.base import Model, TrainableModel
from lmexplorer.models.ngram.counts import counts_of
from lmexplorer.models.ngram.lookup import Lookup
from lmexplorer.models.ngram.model import NgramModel
from lmexplorer.models.score import Score
from lmexplorer.text.corpus import Corpus

SIZE = "training_size"
"""What is swept when it is no setting. Its values are shares of the training text."""
TRAINING_TOKENS = 100_000
"""The training perplexity is measured on about so many."""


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

    def at(self, variable: str, value: float) -> Settings:
        if variable == SIZE:
            return self.settings
        changes = {variable: value}
        if self.settings.fields()[variable].type is float and self.settings.values().get("tune"):
            changes["tune"] = False  # it would move the very number that is being swept
        return self.settings.replace(**changes)


@dataclass(frozen=True)
class Point:
    curve: int
    value: float
    tokens: int
    """Of training text."""
    train: Score
    dev: Score


@dataclass
class Sweep:
    variable: str
    values: Sequence[float]
    candidates: Sequence[Candidate]
    corpus: str = ""
    """As captions describe it."""
    fingerprint: str = ""
    points: list[Point] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def missing(self) -> list[tuple[float, int]]:
        """The values and curves still to be worked out."""
        done = {(point.value, point.curve) for point in self.points}
        return [(v, c) for v in self.values for c in range(len(self.candidates)) if (v, c) not in done]

    def best(self, known: bool = False) -> Point | None:
        """The point of lowest dev perplexity, with unknown tokens or without. None if all are infinite."""
        finite = [point for point in self.points if np.isfinite(perplexity(point.dev, known))]
        return min(finite, key=lambda point: perplexity(point.dev, known), default=None)

    def seconds(self, corpus: Corpus) -> float:
        """Roughly how long training will take."""
        return sum(
            each.kind.estimate(corpus, each.at(self.variable, value)).seconds
            * (value if self.variable == SIZE else 1)
            for value in self.values
            for each in self.candidates
            if not each.members
        )

    def state(self) -> Record:
        return asdict(self)

    @classmethod
    def restore(cls, state: Record) -> Self:
        candidates = [
            Candidate(
                each["name"],
                registry.model_type(each["name"]).settings_type.parse(each.get("settings", {})),
                each.get("style", n),
                tuple(each.get("members", ())),
            )
            for n, each in enumerate(state["candidates"])
        ]
        points = [
            Point(**each | {part: Score(**each[part]) for part in ("train", "dev")})
            for each in state.get("points", ())
        ]
        parsed: Record = {"candidates": candidates, "points": points}
        return cls(**state | parsed)


def perplexity(score: Score, known: bool) -> float:
    return score.known_perplexity if known else score.perplexity


def fingerprint(corpus: Corpus) -> str:
    """Tells whether a kept sweep was made on this corpus."""
    digest = xxhash.xxh3_64(repr((len(corpus.vocabulary), corpus.vocabulary.conventions)).encode())
    for ids in (corpus.train, corpus.dev):
        digest.update(np.ascontiguousarray(ids).data)
    return digest.hexdigest()


class _Muted(Stage):
    """A point's own training curve, checkpoints and notices are not the sweep's."""

    def publish(self, partial: object) -> None:
        pass

    def notice(self, message: str) -> None:
        pass


class _Ground:
    """A share of the training text. It is counted, and the texts looked up, once for all n-gram models."""

    def __init__(self, whole: Corpus, share: float, order: int, monitor: Monitor) -> None:
        self.share, self.corpus = share, whole.fraction(share)
        self.texts = whole.fraction(min(share, TRAINING_TOKENS / len(whole.train))).train, whole.dev
        self.tokens = whole.vocabulary.tokens_in(self.corpus.train)
        self.lookups = []
        if order:
            trie = counts_of(self.corpus, order, monitor)
            self.lookups = [Lookup(trie, whole.vocabulary, ids) for ids in self.texts]

    def scores(self, model: Model) -> list[Score]:
        if isinstance(model, NgramModel):
            return [model.score_of(lookup) for lookup in self.lookups]
        return [model.score(ids) for ids in self.texts]


def run_sweep(corpus: Corpus, sweep: Sweep, shelf: Mapping[str, Model], monitor: Monitor = SILENT) -> None:
    """Publish the corpus's description, then each missing `Point`.

    `shelf` holds the members of any mixtures, by label.
    """
    corpus, todo, ground = corpus.with_dev(monitor), sweep.missing, None
    monitor.publish(corpus.describe())
    plans = [(sweep.candidates[curve], sweep.candidates[curve].at(sweep.variable, v)) for v, curve in todo]
    if lost := [label for each, _ in plans for label in each.members if label not in shelf]:
        raise UserError(f"“{lost[0]}” has to be trained before it can be mixed.")
    ngrams = [(each.kind, settings) for each, settings in plans if each.quick]
    for kind, settings in ngrams:
        require_memory(kind.estimate(corpus, settings).memory, "This sweep")
    problems: list[str] = []
    deepest = max((settings.values()["order"] for _, settings in ngrams), default=0)
    for n, ((value, curve), (candidate, settings)) in enumerate(zip(todo, plans, strict=True)):
        stage = _Muted(monitor, n / len(todo), (n + 1) / len(todo))
        stage.progress(0, "Sweeping")
        share = value if sweep.variable == SIZE else 1
        if ground is None or ground.share != share:
            ground = _Ground(corpus, share, deepest, stage.part(0, 0))
        members = [shelf[label] for label in candidate.members]
        try:
            model = registry.train(ground.corpus, candidate.name, settings, stage, members)
        except UserError as error:  # such as more folds than there are sentences
            problems.append(f"No point for {candidate.kind.title} at {value:g}: {error}")
            monitor.notice(problems[0])
        else:
            monitor.publish(Point(curve, value, ground.tokens, *ground.scores(model)))
