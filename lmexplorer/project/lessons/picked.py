"""A number that a lecturer has clicked."""

from dataclasses import dataclass, field, replace

from lmexplorer.figures.cells import Cell
from lmexplorer.figures.spec import Format, shown


@dataclass(frozen=True)
class PickedNumber:
    """It follows its `cell`, or else its `model`. With neither it stays as it was."""

    label: str
    value: float
    """What it was when it was clicked. Answers are checked against this."""
    format: Format = "number"
    cell: Cell | None = None
    """Its place in a figure of the step's page."""
    model: int | None = None
    """The style of a model on the shelf, which outlasts its label. Without `tokens`, it is the card's."""
    tokens: list[str] = field(default_factory=list)
    """A context and a word, if the number is or comes from that model's probability of the word."""
    working: str = ""
    """How that probability comes about."""
    rounding: float = 0
    """How far from `value` the true number may be, if only its digits on screen were known."""

    @property
    def is_live(self) -> bool:
        follows_model = self.model is not None and (self.format == "probability" or not self.tokens)
        return follows_model or self.cell is not None

    def fixed(self) -> "PickedNumber":
        return replace(self, cell=None, model=None, tokens=[])

    @property
    def text(self) -> str:
        return shown(self.value, self.format)
