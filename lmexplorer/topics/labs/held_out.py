"""What the labs that learn from examples share: holding some out, and reporting the scores on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import TypeVar

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import bundled
from lmexplorer.core.monitor import Monitor, Stage
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.text.loading import Source
from lmexplorer.text.splits import hold_out

T = TypeVar("T")
_FEWEST = 10


@dataclass(frozen=True)
class HeldOut(Settings):
    share: float = setting(
        0.2,
        "The share of the examples that is kept for the score, if there is no test file.",
        label="Test share",
        low=0.01,
        high=0.5,
        more=True,
    )
    seed: int = setting(0, "Picks which examples are held out.", low=0, high=2**31 - 1, more=True)

    def split(self, items: Sequence[T], what: str) -> tuple[list[T], list[T]]:
        """Those to learn from, and those to score."""
        if len(items) < _FEWEST:
            raise UserError(
                f"There are too few {what} to hold some out: {len(items)}, and it takes {_FEWEST}."
            )
        held, _ = hold_out(len(items), self.share, 0, self.seed)
        return list(compress(items, ~held)), list(compress(items, held))


def example(file: str) -> Source:
    return Source.of(bundled("corpora") / "labs" / file)


def title_of(source: Source) -> str:
    ours = source.paths and Path(source.paths[0]).parent == bundled("corpora") / "labs"
    return f"{source.name} (model-written and model-labelled)" if ours else source.name


class Reporter(Stage):
    """Keeps the notices of a training, for its report."""

    def __init__(self, whole: Monitor) -> None:
        super().__init__(whole)
        self.notices: list[str] = []

    def notice(self, message: str) -> None:
        self.notices.append(message)
        super().notice(message)

    def report(self, source: Source, settings: HeldOut, what: str, train: int, test: int) -> Record:
        """A lab adds "scores", by method and then by measure, and perhaps "labels" and "confusions"."""
        sizes = f"{train:,} {what} to learn from, {test:,} held out"
        tested = f" ({Path(source.test).name})" if source.test else ""
        values = (settings.values() | {"share": None}).items()  # the sizes tell the share
        chosen = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in values if value is not None)
        caption = f"{title_of(source)}: {sizes}{tested}; {chosen}."
        return {"sizes": sizes, "caption": caption, "notices": self.notices}


def confusion(right: Ints, guessed: Ints, classes: int) -> Ints:
    """Counts by right label, then by guess."""
    return np.bincount(right * classes + guessed, minlength=classes**2).reshape(classes, classes)


def f1(hits: float, guessed: float, right: float) -> float:
    """The harmonic mean of precision (hits / guessed) and recall (hits / right)."""
    return float(2 * hits / (guessed + right)) if hits else 0.0
