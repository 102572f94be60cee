"""A mixture's settings, and the members and caches that they ask for."""

from dataclasses import dataclass
from typing import Literal

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.models import registry
from lmexplorer.models.mixture.cache import Cache, StateCache, WordCache
from lmexplorer.text.corpus import Corpus


@dataclass(frozen=True)
class MixtureSettings(Settings):
    cache: Literal["auto", "words", "states", "both", "none"] = setting(
        "auto",
        "Which caches of recent tokens join the mixture. words: counts them. states: weighs them by the "
        "hidden states of a member that is an LSTM or a transformer. auto: states if it can, else words.",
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
        "How long to train the LSTM, when no members are given. thorough also adds a standard transformer.",
    )
    cache_size: int = setting(1000, "How many tokens a cache holds.", low=1, high=10_000, log=True, more=True)
    seed: int = setting(0, "The same seed gives the same model.", low=0, high=2**31 - 1, more=True)

    def check(self) -> None:
        if self.weights and not any(self.weights):
            raise UserError("At least one weight must be above zero.")

    def check_weight_count(self, parts: int) -> None:
        if self.weights and len(self.weights) != parts:
            raise UserError(
                f"This mixture needs {parts} weights, one for each member and cache, not {len(self.weights)}."
            )

    def caches(self, state_host: int | None) -> list[Cache]:
        """The caches asked for. `state_host` is the index of a member that has hidden states, if any."""
        size, kind = self.cache_size, self.cache
        if kind == "auto":
            kind = "words" if state_host is None else "states"  # beside states, words add next to nothing
        caches: list[Cache] = []
        if kind in ("words", "both"):
            caches.append(WordCache(host=0, size=size, prior=size / 10))
        if kind in ("states", "both"):
            if state_host is None:
                raise UserError("A hidden-state cache needs an LSTM or a transformer among the members.")
            caches.append(StateCache(host=state_host, size=size))
        return caches

    def default_members(self, corpus: Corpus) -> list[tuple[str, Settings]]:
        """The name and settings of each member of a mixture that was given none."""
        order = 5 if corpus.vocabulary.tokenizer.whole_words else 8
        own: dict[str, Record] = {
            "modified-kneser-ney": {"order": order},
            "lstm": {"preset": self.preset, "seed": self.seed},
        }
        if self.preset == "thorough":
            own["transformer"] = {"preset": "standard", "seed": self.seed}
        return [(name, registry.model_type(name).settings_type.parse(values)) for name, values in own.items()]
