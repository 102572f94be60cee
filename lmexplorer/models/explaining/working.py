"""The working of one probability, as data."""

from dataclasses import dataclass
from typing import Self

from lmexplorer.models.explaining.terms import Quantity, Term


@dataclass(frozen=True)
class Equation:
    """One step of a working: `name` = `expression`. Later steps use `name` to stand for the result."""

    name: Quantity
    expression: Term
    remark: str = ""


@dataclass(frozen=True)
class Share:
    """What one back-off level or one member of a mixture adds to the probability."""

    label: str
    value: float


@dataclass(frozen=True)
class Working:
    steps: tuple[Equation, ...]
    """In the order of calculation, so the last one gives the probability."""
    shares: tuple[Share, ...] = ()
    """If there are any, they add up to the probability."""
    notes: tuple[str, ...] = ()
    """Such as which unseen n-gram makes the probability zero."""

    @classmethod
    def never(cls, word: str) -> Self:
        """For a symbol outside the predicted vocabulary."""
        note = f"“{word}” is never predicted under these conventions."
        return cls((Equation(Quantity(0, "P", word), Quantity(0)),), notes=(note,))

    @classmethod
    def stated(cls, word: str, probability: float) -> Self:
        """For a model that shows no working."""
        note = "This model gives the probability without its working."
        return cls((Equation(Quantity(probability, "P", word), Quantity(probability)),), notes=(note,))

    @property
    def probability(self) -> float:
        return float(self.steps[-1].expression.value)
