"""What training will take, and how it went."""

from dataclasses import dataclass, field
from typing import Self

from lmexplorer.core.store import Record
from lmexplorer.text.passages import found_in
from lmexplorer.text.splits import Part

_FEWEST_FOUND = 4
"""Fewer may be a greeting or a quotation, which a fair test text can have too."""
_FEW_CHECKSUMS = 32
"""A training text with no more, such as an exercise's, may have no long sentence or passage at all."""


@dataclass(frozen=True)
class CurvePoint:
    """Perplexities part-way through training. `fit` publishes each one as it is reached."""

    step: float
    """Epochs, or passes of an optimiser over the whole text."""
    seconds: float
    train: float
    dev: float | None = None
    kept: bool = False
    """Whether the model has the weights of this point. Then `dev` is the model's own dev perplexity."""


@dataclass(frozen=True)
class Training:
    """How a model came to be. `registry.train` fills it in, but keeps a `curve` or `seen` of the model's."""

    corpus: str = ""
    seconds: float = 0.0
    notices: tuple[str, ...] = ()
    curve: tuple[CurvePoint, ...] = field(default=(), repr=False)
    stopped: bool = False
    """Whether the model is a checkpoint, taken before training had finished."""
    seen: tuple[int, ...] = field(default=(), repr=False)
    """`sample_checksums` of the text that the model learned; empty if that is not known."""

    def overlaps(self, part: Part) -> bool:
        """Whether a text holds more of the training text than short replies and a stray sentence or two."""
        if 0 < len(self.seen) <= _FEW_CHECKSUMS and found_in(self.seen, part) == set(self.seen):
            return True
        return len(found_in(self.seen, part, short_sentences=False)) >= _FEWEST_FOUND

    @classmethod
    def restore(cls, record: Record) -> Self:
        return cls(
            corpus=str(record["corpus"]),
            seconds=float(record["seconds"]),
            notices=tuple(record["notices"]),
            curve=tuple(CurvePoint(**point) for point in record["curve"]),
            stopped=bool(record["stopped"]),
            seen=tuple(int(checksum) for checksum in record["seen"]),
        )


@dataclass(frozen=True)
class Estimate:
    """What training would take, roughly, for the form to show beforehand."""

    seconds: float
    memory: float
    """Bytes at the peak."""
    warning: str = ""
