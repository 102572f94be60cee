"""The choices for a maximum-entropy language model."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting


@dataclass(frozen=True)
class MaxentSettings(Settings):
    order: int = setting(3, "A feature for every n-gram up to this length.", low=1, high=10)
    skip_grams: bool = setting(
        False, "Pair the next word with the words two, three and four places back.", label="Skip-grams"
    )
    history_classes: bool = setting(
        False, "Predict from the classes of the words before.", label="Classes of the history"
    )
    word_classes: bool = setting(
        False, "Share evidence among next words of one class.", label="Class of the next word"
    )
    spelling: bool = setting(
        False,
        "The last letters of the word before and of the next word, and their shapes, such as Xx or 9.9.",
        label="Suffix and shape",
    )
    recent: bool = setting(False, "Whether the next word occurred a short while ago.", label="Recent words")
    unknown: bool = setting(False, "Whether the next word is unknown.", label="Unknown word")
    log_count: bool = setting(False, "A real-valued feature: the logarithm of the next word's count.")
    l2: float | None = setting(
        None,
        "How hard the prior pulls weights towards zero: 1/σ². At 0 it is off, and weights run away. "
        "Auto is stronger when more features overlap.",
        label="L2 strength",
        low=0,
        high=1000,
        log=True,
    )
    tune: bool = setting(
        False, "Search for the L2 strength with the best dev perplexity.", label="Tune L2 on dev"
    )
    trainer: Literal["lbfgs", "gis", "gradient"] = setting(
        "lbfgs",
        "L-BFGS, generalised iterative scaling or plain gradient ascent. All head for the same weights, "
        "and L-BFGS gets there far sooner.",
        more=True,
    )
    steps: int = setting(100, "The most steps that the trainer may take.", low=1, high=100_000, more=True)
    cutoff: int = setting(
        1,
        "Keep a feature of the history only if it fires this often in training.",
        label="Count cut-off",
        low=1,
        high=1_000_000,
        more=True,
    )
    class_lists: str = setting(
        "",
        "Your own classes for the class features, one on each line, such as “colour: red blue green”.",
        more=True,
        multiline=True,
    )
    classes: int | None = setting(
        None,
        "How many classes to induce for the words in no list. Auto goes by the size of the vocabulary, "
        "or is 1 if there are lists.",
        label="Induced classes",
        low=1,
        high=1000,
        more=True,
    )
    recent_window: int = setting(200, "How many tokens ago counts as recent.", low=1, high=2000, more=True)

    def check(self) -> None:
        self.lists()
        if self.tune and self.l2 == 0:
            raise UserError("The L2 prior cannot be both off and tuned: set l2 to auto.")

    @property
    def uses_classes(self) -> bool:
        return self.history_classes or self.word_classes

    def lists(self) -> dict[str, list[str]]:
        """The typed classes, by name."""
        lists: dict[str, list[str]] = {}
        for line in unicodedata.normalize("NFC", self.class_lists).splitlines():
            name, colon, words = line.partition(":")
            if name.strip() and colon:
                lists.setdefault(name.strip(), []).extend(w.rstrip(",") or w for w in words.split())
            elif line.strip():
                raise UserError(f"Cannot read “{line.strip()}”: write a class like “colour: red blue green”.")
        return lists
