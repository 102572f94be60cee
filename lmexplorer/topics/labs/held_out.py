"""Dividing a lab's examples into those to learn from and those to score. No text is on both sides."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Generic, TypeVar

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.text.splits import hold_out

T = TypeVar("T")
_FEWEST = 10
_MANY_REPEATS = 0.75
"""With a smaller share of different texts than this, the size of the held-out part would mislead."""


@dataclass(frozen=True)
class HeldOutSettings(Settings):
    share: float = setting(
        0.2,
        "The share of the examples that is kept for the score, if there is no test file.",
        label="Test share",
        low=0.01,
        high=0.5,
        more=True,
    )
    seed: int = setting(0, "Picks which examples are held out.", low=0, high=2**31 - 1, more=True)
    encoding: str | None = setting(None, "The files' encoding, such as utf-8 or cp1252.", more=True)


@dataclass(frozen=True)
class Division(Generic[T]):
    training: list[T]
    held_out: list[T]
    from_test_set: bool
    """Whether `held_out` comes from a test set, and not from the training data."""


def comparable(text: str) -> str:
    """Texts that differ only in case or spacing are the same text."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def divide(
    examples: Sequence[T],
    test_set: Sequence[T],
    text_of: Callable[[T], str],
    noun: str,
    settings: HeldOutSettings,
    monitor: Monitor,
) -> Division[T]:
    """Score on the test set if there is one, and otherwise hold out a share. `noun` is a plural."""
    texts = [comparable(text_of(each)) for each in examples]
    if test_set:
        test_texts = [comparable(text_of(each)) for each in test_set]
        shared = set(texts) & set(test_texts)
        training = [each for each, text in zip(examples, texts, strict=True) if text not in shared]
        unseen = [each for each, text in zip(test_set, test_texts, strict=True) if text not in shared]
        overlap = (
            f"The test set overlaps the training data: {len(test_set) - len(unseen):,} of its "
            f"{len(test_set):,} {noun} occur there too."
        )
        # The test set stays whole where it can, so that its score can be compared with other people's.
        if 2 * len(training) >= len(examples):
            if shared:
                monitor.notice(f"{overlap} They were left out of training.")
            return Division(training, list(test_set), from_test_set=True)
        if unseen:
            monitor.notice(f"{overlap} They were left out of the score.")
            return Division(list(examples), unseen, from_test_set=True)
        monitor.notice(f"{overlap} A share of the training data was held out in its place.")
    distinct = list(dict.fromkeys(texts))
    if len(distinct) < _FEWEST:
        raise UserError(
            f"There are too few {noun} to hold some out: {len(distinct)} different ones, "
            f"and it takes {_FEWEST}."
        )
    chosen, _ = hold_out(len(distinct), settings.share, 0, settings.seed)
    held = set(compress(distinct, chosen))
    if len(distinct) < _MANY_REPEATS * len(texts):
        monitor.notice(
            f"Equal {noun} were held out together: the score rests on {len(held):,} different ones."
        )
    return Division(
        [each for each, text in zip(examples, texts, strict=True) if text not in held],
        [each for each, text in zip(examples, texts, strict=True) if text in held],
        from_test_set=False,
    )
