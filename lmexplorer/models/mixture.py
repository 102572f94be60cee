"""A weighted sum of models and caches: P(w | h) = Σ λₖ Pₖ(w | h)."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor, Stage
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.base import Estimate, Model, TrainableModel
from lmexplorer.models.cache import Cache, StateCache, WordCache
from lmexplorer.models.mixture_fitting import fit_weights, mixed_bits, part_probs, scaled, tuned_cache
from lmexplorer.models.neural.lstm import Lstm
from lmexplorer.models.score import perplexity_of
from lmexplorer.models.terms import Quantity, apply
from lmexplorer.models.working import Share, Step, Working
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary

_TUNING_TOKENS = 30_000
_NOT_TUNED = "The mixture is not tuned: there is no dev text, only what its members have seen."
_CHECKPOINT_TOKENS, _CHECKPOINT_SECONDS = 4000, 10.0


@dataclass(frozen=True)
class MixtureSettings(Settings):
    cache: Literal["auto", "words", "states", "both", "none"] = setting(
        "auto",
        "Which caches of recent tokens join the mixture. words: counts them. states: weighs them by an "
        "LSTM's hidden states, so it needs an LSTM among the members. auto: states if it can, else words.",
    )
    weights: tuple[float, ...] = setting(
        (),
        "One for each member, then one for each cache; they are scaled to add up to 1. "
        "Leave empty to fit them on the dev text by EM.",
        low=0,
        high=1e6,
    )
    preset: Literal["quick", "standard", "thorough"] = setting(
        "thorough",
        "How long to train the LSTM, when no members are given.",
        label="LSTM preset",
    )
    cache_size: int = setting(1000, "How many tokens a cache holds.", low=1, high=10_000, log=True, more=True)
    seed: int = setting(0, "The same seed gives the same model.", low=0, high=2**31 - 1, more=True)

    def check(self) -> None:
        if self.weights and not any(self.weights):
            raise UserError("At least one weight must be above zero.")


class Mixture(TrainableModel[MixtureSettings]):
    name = "mixture"
    title = "Mixture"
    summary = "A weighted sum of models: by default modified Kneser-Ney, an LSTM and a cache of recent words."
    settings_type = MixtureSettings
    takes_members = True

    def __init__(
        self,
        settings: MixtureSettings,
        members: Sequence[Model],
        caches: Sequence[Cache],
        weights: Floats,
        dev_probs: Floats,
    ) -> None:
        self.vocabulary, self.settings = members[0].vocabulary, settings
        self.members, self.caches = tuple(members), tuple(caches)
        self.weights = weights
        """The members', then the caches'. They add up to 1."""
        self.dev_probs = dev_probs
        """(member or cache, dev token), kept so that a slider can re-weight without scoring again."""

    @classmethod
    def fit(cls, corpus: Corpus, settings: MixtureSettings, monitor: Monitor) -> Self:
        _check_weights(settings.weights, 2 + len(_caches(settings, lstm=1)))
        corpus = corpus.with_dev(monitor)
        first, second = _recipe(corpus, settings)
        ngram = registry.train(corpus, *first, monitor.part(0, 0.02))
        glimpse = replace(corpus, dev=corpus.dev[:_CHECKPOINT_TOKENS])
        stage = _MixedCheckpoints(
            monitor, lambda lstm: cls.fit_from([ngram, lstm], glimpse, settings, SILENT)
        )
        lstm = registry.train(corpus, *second, stage.part(0.02, 0.96))
        return cls.fit_from([ngram, lstm], corpus, settings, monitor.part(0.96, 1))

    @classmethod
    def fit_from(
        cls, sources: Sequence[Model], corpus: Corpus, settings: MixtureSettings, monitor: Monitor
    ) -> Self:
        for model in sources:
            if not model.normalised:
                raise UserError(f"{model.title} gives scores, not probabilities, so it cannot be mixed.")
            if not model.vocabulary.comparable(corpus.vocabulary):
                raise UserError(f"{model.title} has a different vocabulary: retrain it on this corpus first.")
        caches = _caches(settings, next((k for k, m in enumerate(sources) if isinstance(m, Lstm)), None))
        if len(sources) + len(caches) < 2:
            raise UserError("A mixture needs two models, or one model and a cache.")
        _check_weights(settings.weights, len(sources) + len(caches))
        dev = corpus.dev if len(corpus.dev) else corpus.train[:_TUNING_TOKENS]
        # Tuning on text that the members have seen would only reward the one that knows it by heart.
        if unseen := not np.may_share_memory(dev, corpus.train):
            caches = [
                tuned_cache(cache, sources, dev[:_TUNING_TOKENS], monitor.part(0, 0.3)) for cache in caches
            ]
        else:
            monitor.notice(_NOT_TUNED)
        probs = part_probs(sources, caches, dev, monitor.part(0.3, 0.95))
        probs = probs[:, corpus.vocabulary.scored(dev)].astype(np.float32)
        if settings.weights:
            weights = scaled(settings.weights)
        elif unseen:
            weights = fit_weights(probs)
        else:
            weights = scaled([1] * len(sources) + [len(sources) / 4] * len(caches))
        return cls(settings, sources, caches, weights, probs)

    @classmethod
    def estimate(cls, corpus: Corpus, settings: MixtureSettings) -> Estimate:
        ngram, lstm = (
            registry.trainable_type(name).estimate(corpus, own) for name, own in _recipe(corpus, settings)
        )
        seconds = ngram.seconds + lstm.seconds + len(corpus.dev) / 20_000
        return Estimate(seconds, ngram.memory + lstm.memory, lstm.warning)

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
        _check_weights(settings.weights, len(self.weights))
        fitted = scaled(settings.weights) if settings.weights else fit_weights(self.dev_probs)
        mixture = type(self)(settings, self.members, self.caches, fitted, self.dev_probs)
        mixture.training = self.training
        return mixture

    @property
    def held_out(self) -> bool:
        """False if training text had to stand in for the dev text."""
        return _NOT_TUNED not in self.training.notices

    @cached_property
    def dev_perplexity(self) -> float:
        return perplexity_of(mixed_bits(self.weights, self.dev_probs))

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
        with np.errstate(divide="ignore"):
            return np.log2(self.weights @ part_probs(self.members, self.caches, ids))

    def working(self, context: Ints, word: int) -> Working:
        spelt, steps = self.vocabulary.words[word], []
        for k, (model, label) in enumerate(zip(self.members, self.labels, strict=False), 1):
            p = float(model.distribution(context)[word])
            steps.append(Step(Quantity(p, "P", spelt, str(k)), Quantity(p), f"{label}."))
        for k, cache in enumerate(self.caches, len(steps) + 1):
            steps.append(cache.step(self.members[cache.host], context, word, steps[cache.host].name, str(k)))
        terms = [
            Quantity(weight, "λ", subscript=step.name.subscript) * step.name
            for weight, step in zip(self.weights, steps, strict=True)
        ]
        total = apply("+", *terms)
        steps.append(Step(Quantity(total.value, "P", spelt), total, "Each, times its weight."))
        shares = (Share(label, float(term.value)) for label, term in zip(self.labels, terms, strict=True))
        whys = [model.working(context, word) for model in self.members] if not total.value else []
        notes = dict.fromkeys(note for why in whys if not why.probability for note in why.notes)
        return Working(tuple(steps), tuple(shares), tuple(notes))

    def state(self) -> Record:
        return {
            "members": [model.record() for model in self.members],
            "caches": [asdict(cache) for cache in self.caches],
            "weights": self.weights,
            "dev_probs": self.dev_probs,
        }

    @classmethod
    def restore(cls, vocabulary: Vocabulary, settings: MixtureSettings, state: Record) -> Self:
        members = [registry.restore(record, vocabulary) for record in state["members"]]
        caches = [(StateCache if "sharpness" in cache else WordCache)(**cache) for cache in state["caches"]]
        return cls(settings, members, caches, state["weights"], state["dev_probs"])


def _caches(settings: MixtureSettings, lstm: int | None) -> list[Cache]:
    """The caches asked for. `lstm` is the place of an LSTM among the members."""
    size, kind = settings.cache_size, settings.cache
    if kind == "auto":
        kind = "words" if lstm is None else "states"  # beside states, words add next to nothing
    caches: list[Cache] = [WordCache(0, size, size / 10)] if kind in ("words", "both") else []
    if kind in ("states", "both"):
        if lstm is None:
            raise UserError("A hidden-state cache needs an LSTM among the members.")
        caches.append(StateCache(lstm, size))
    return caches


def _check_weights(weights: tuple[float, ...], parts: int) -> None:
    if weights and len(weights) != parts:
        raise UserError(
            f"This mixture needs {parts} weights, one for each member and cache, not {len(weights)}."
        )


def _recipe(corpus: Corpus, settings: MixtureSettings) -> list[tuple[str, Settings]]:
    """The members of a mixture that was given none."""
    order = 8 if corpus.vocabulary.reading.tokens == "characters" else 5
    own: dict[str, Record] = {
        "modified-kneser-ney": {"order": order},
        "lstm": {"preset": settings.preset, "seed": settings.seed},
    }
    return [(name, registry.model_type(name).settings_type.parse(values)) for name, values in own.items()]


class _MixedCheckpoints(Stage):
    """Turns the LSTM's checkpoints into mixtures, now and then, so that stopping keeps a mixture."""

    def __init__(self, whole: Monitor, mix: Callable[[Model], Model]) -> None:
        super().__init__(whole)
        self.mix, self.due = mix, 0.0

    def publish(self, partial: object) -> None:
        if not isinstance(partial, Model):
            super().publish(partial)
        elif time.perf_counter() >= self.due:
            super().publish(self.mix(partial))
            self.due = time.perf_counter() + _CHECKPOINT_SECONDS
