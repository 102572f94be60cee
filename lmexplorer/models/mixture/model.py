"""A weighted sum of models and caches: P(w | h) = Σ λₖ Pₖ(w | h)."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor, Stage
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.base import Model, TrainableModel
from lmexplorer.models.capabilities import HasHiddenStates
from lmexplorer.models.explaining.terms import Quantity, apply
from lmexplorer.models.explaining.working import Equation, Share, Working
from lmexplorer.models.mixture.cache import Cache, StateCache, WordCache
from lmexplorer.models.mixture.fitting import (
    TUNING_TOKENS,
    fit_weights,
    mixed_bits,
    normalised,
    part_probs,
    tuned_cache,
)
from lmexplorer.models.mixture.held_out import can_hold_out, held_out_members
from lmexplorer.models.mixture.settings import MixtureSettings
from lmexplorer.models.scoring.documents import document_starts
from lmexplorer.models.scoring.listed_ngrams import lists_ngrams_of
from lmexplorer.models.scoring.score import perplexity_of
from lmexplorer.models.scoring.seen_text import remembers_dev
from lmexplorer.models.training_record import Estimate, Training
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary

_CHECKPOINT_SECONDS = 10.0
_CHECKPOINT_DEV_TOKENS = 4000
_LSTM = 1
"""Its place among the default members."""


class Mixture(TrainableModel[MixtureSettings]):
    name = "mixture"
    title = "Mixture"
    summary = "A weighted sum of models: by default modified Kneser-Ney, an LSTM, a transformer and a cache."
    settings_type = MixtureSettings
    takes_members = True

    def __init__(
        self,
        settings: MixtureSettings,
        members: Sequence[Model],
        caches: Sequence[Cache],
        weights: Floats,
        tuning_probs: Floats,
        held_out: bool,
    ) -> None:
        self.vocabulary, self.settings = members[0].vocabulary, settings
        self.members, self.caches = tuple(members), tuple(caches)
        self.weights = weights
        """The members', then the caches'. They add up to 1."""
        self.tuning_probs = tuning_probs
        """(member or cache, dev token), kept so that a slider can re-weight without scoring again."""
        self.held_out = held_out
        """False if training text had to stand in for the dev text."""
        self.training = Training(seen=tuple(sorted({n for model in members for n in model.training.seen})))

    @classmethod
    def fit(cls, corpus: Corpus, settings: MixtureSettings, monitor: Monitor) -> Self:
        corpus = corpus.with_dev(monitor)
        recipes = settings.default_members(corpus)
        settings.check_weight_count(len(recipes) + len(settings.caches(state_host=_LSTM)))
        sample = (
            corpus if corpus.dev is corpus.train else replace(corpus, dev=corpus.dev[:_CHECKPOINT_DEV_TOKENS])
        )
        members: list[Model] = []

        def mix(checkpoint: Model) -> Model:
            complete = len(members) + 1 == len(recipes)  # or the weights that were given do not fit
            own = settings if complete else settings.replace(weights=())
            return cls._with_curve([*members, checkpoint], sample, own, SILENT)

        seconds = [0.1 + estimate.seconds for estimate in _member_estimates(corpus, settings)]
        edges = (0.96 * np.cumsum([0, *seconds]) / sum(seconds)).tolist()
        for number, recipe in enumerate(recipes):
            checkpoints = _MixedCheckpoints(monitor, mix, show_curve=number == _LSTM)
            members.append(registry.train(corpus, *recipe, checkpoints.part(*edges[number : number + 2])))
        return cls._with_curve(members, corpus, settings, monitor.part(0.96, 1))

    def measured_on_whole_dev(self, corpus: Corpus, monitor: Monitor) -> Self:
        *finished, stopped = self.members  # only the default mixture has checkpoints
        assert isinstance(stopped, TrainableModel)
        members = [*finished, stopped.measured_on_whole_dev(corpus, monitor)]
        mixture = self._with_curve(members, corpus, self.settings, monitor)
        mixture.training = replace(self.training, curve=mixture.training.curve)
        return mixture

    @classmethod
    def _with_curve(
        cls, members: Sequence[Model], corpus: Corpus, settings: MixtureSettings, monitor: Monitor
    ) -> Self:
        """Mix the default members. The curve is the LSTM's, and ends at the mixture's own perplexity."""
        mixture = cls.fit_from(members, corpus, settings, monitor)
        if curve := [replace(point, kept=False) for point in members[_LSTM].training.curve]:
            own = replace(curve[-1], dev=mixture.dev_perplexity if mixture.held_out else None, kept=True)
            mixture.training = replace(mixture.training, curve=(*curve, own))
        return mixture

    @classmethod
    def fit_from(
        cls, sources: Sequence[Model], corpus: Corpus, settings: MixtureSettings, monitor: Monitor
    ) -> Self:
        _check_members(sources, corpus)
        hosts = [index for index, model in enumerate(sources) if isinstance(model, HasHiddenStates)]
        caches = settings.caches(hosts[0] if hosts else None)
        if len(sources) + len(caches) < 2:
            raise UserError("A mixture needs two models, or one model and a cache.")
        settings.check_weight_count(len(sources) + len(caches))

        # Tuning on text that the members have seen would only reward the one that memorised it best. So
        # with no dev text it is done on copies of them, trained without a part of the training text.
        tuning_members, held_out = list(sources), False
        if can_hold_out(sources, corpus):
            share = 0.0 if len(corpus.dev) else 0.5
            corpus, tuning_members = held_out_members(sources, corpus, monitor.part(0, share))
            monitor = monitor.part(share, 1)
            held_out = corpus.dev is not corpus.train
        if held_out:
            text = corpus.dev
            caches = [tuned_cache(cache, tuning_members, text, monitor.part(0, 0.3)) for cache in caches]
        else:
            text = corpus.train[:TUNING_TOKENS]
            monitor.notice("The mixture is not tuned: there is no dev text, only what its members have seen.")
        probs = part_probs(tuning_members, caches, text, document_starts(text), monitor.part(0.3, 0.95))
        probs = probs[:, corpus.vocabulary.scored(text)].astype(np.float32)
        # These are saved with the model. In the order of the text, they would give the text away.
        probs = np.ascontiguousarray(probs[:, np.lexsort(probs)])

        if settings.weights:
            weights = normalised(settings.weights)
        elif held_out:
            weights = fit_weights(probs)
        else:
            weights = normalised([1] * len(sources) + [len(sources) / 4] * len(caches))
        return cls(settings, sources, caches, weights, probs, held_out)

    @classmethod
    def estimate(cls, corpus: Corpus, settings: MixtureSettings) -> Estimate:
        members = _member_estimates(corpus, settings)
        seconds = sum(each.seconds for each in members) + len(corpus.dev) / 20_000
        return Estimate(seconds, sum(each.memory for each in members), members[_LSTM].warning)

    @property
    def labels(self) -> list[str]:
        """One for each weight. Members of the same kind are told apart by their settings."""
        titles = [model.title for model in self.members]
        return [
            f"{model.title} ({model.settings.describe()})" if titles.count(model.title) > 1 else model.title
            for model in self.members
        ] + [cache.label for cache in self.caches]

    def describe(self) -> str:
        parts = [f"{model.title} [{model.describe()}]" for model in self.members]
        parts += [f"{cache.label} [size {self.settings.cache_size}]" for cache in self.caches]
        return " + ".join(f"{weight:.3f} × {part}" for weight, part in zip(self.weights, parts, strict=True))

    def reweighted(self, weights: Sequence[float]) -> Self:
        """The same members under other weights, at once. No weights means those that EM finds."""
        settings = self.settings.replace(weights=tuple(weights))
        settings.check_weight_count(len(self.weights))
        fitted = normalised(settings.weights) if settings.weights else fit_weights(self.tuning_probs)
        mixture = type(self)(settings, self.members, self.caches, fitted, self.tuning_probs, self.held_out)
        mixture.training = replace(self.training, curve=())  # the curve ended at the old weights
        return mixture

    @cached_property
    def tuning_perplexity(self) -> float:
        """On the dev text if `held_out`, and otherwise on training text."""
        return perplexity_of(mixed_bits(self.weights, self.tuning_probs))

    @property
    def dev_perplexity(self) -> float:
        """On text that no member had learned when it was scored; NaN if there was none."""
        return self.tuning_perplexity if self.held_out else math.nan

    @property
    def window(self) -> int | None:
        windows = [model.window for model in self.members if model.window is not None]
        return max(windows) if len(windows) == len(self.weights) else None

    def distribution(self, context: Ints) -> Floats:
        parts = [model.distribution(context) for model in self.members]
        for cache in self.caches:
            votes = cache.votes(self.members[cache.host], context)
            parts.append(cache.smooth(votes, votes.sum(), parts[cache.host]))
        return self.weights @ np.array(parts)

    def log_probs(self, ids: Ints) -> Floats:
        return self.document_log_probs(ids, np.zeros(1, np.int64))

    def document_log_probs(self, ids: Ints, starts: Ints, monitor: Monitor = SILENT) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log2(self.weights @ part_probs(self.members, self.caches, ids, starts, monitor))

    def working(self, context: Ints, word: int) -> Working:
        spelt, steps = self.vocabulary.words[word], []
        for k, (model, label) in enumerate(zip(self.members, self.labels, strict=False), 1):
            p = float(model.distribution(context)[word])
            steps.append(Equation(Quantity(p, "P", spelt, str(k)), Quantity(p), f"{label}."))
        for k, cache in enumerate(self.caches, len(steps) + 1):
            steps.append(cache.step(self.members[cache.host], context, word, steps[cache.host].name, str(k)))
        terms = [
            Quantity(weight, "λ", subscript=step.name.subscript) * step.name
            for weight, step in zip(self.weights, steps, strict=True)
        ]
        total = apply("+", *terms)
        steps.append(Equation(Quantity(total.value, "P", spelt), total, "Each, times its weight."))
        shares = (Share(label, float(term.value)) for label, term in zip(self.labels, terms, strict=True))
        notes: list[str] = []
        if total.value == 0:  # the members' notes say why
            for model in self.members:
                why = model.working(context, word)
                if why.probability == 0:
                    notes += [note for note in why.notes if note not in notes]
        return Working(tuple(steps), tuple(shares), tuple(notes))

    def state(self) -> Record:
        return {
            "members": [model.record() for model in self.members],
            "caches": [asdict(cache) for cache in self.caches],
            "weights": self.weights,
            "tuning_probs": self.tuning_probs,
            "held_out": self.held_out,
        }

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: MixtureSettings, state: Record) -> Self:
        members = [registry.restore(record, vocabulary) for record in state["members"]]
        caches = [(StateCache if "sharpness" in cache else WordCache)(**cache) for cache in state["caches"]]
        return cls(
            settings, members, caches, state["weights"], state["tuning_probs"], bool(state["held_out"])
        )


def _member_estimates(corpus: Corpus, settings: MixtureSettings) -> list[Estimate]:
    recipes = settings.default_members(corpus)
    return [registry.trainable_type(name).estimate(corpus, own) for name, own in recipes]


def _check_members(members: Sequence[Model], corpus: Corpus) -> None:
    is_held_out = len(corpus.dev) > 0 and corpus.dev is not corpus.train
    for model in members:
        if not model.normalised:
            raise UserError(f"{model.title} gives scores, not probabilities, so it cannot be mixed.")
        if not model.vocabulary.comparable(corpus.vocabulary):
            raise UserError(f"{model.title} has a different vocabulary: retrain it on this corpus first.")
        if remembers_dev(model, corpus) or (is_held_out and lists_ngrams_of(model, corpus.dev)):
            raise UserError(
                f"{model.title} has learned part of the dev text: retrain it on this split first."
            )


class _MixedCheckpoints(Stage):
    """Turns a network's checkpoints into mixtures, now and then, so that stopping keeps a mixture."""

    def __init__(self, whole: Monitor, mix: Callable[[Model], Model], show_curve: bool) -> None:
        super().__init__(whole)
        self.mix, self.show_curve, self.due = mix, show_curve, 0.0

    def publish(self, partial: object) -> None:
        if not isinstance(partial, Model):
            if self.show_curve:
                super().publish(partial)
        elif time.perf_counter() >= self.due:
            super().publish(self.mix(partial))
            self.due = time.perf_counter() + _CHECKPOINT_SECONDS
