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
    model: str = ""
    """The title of a model on the shelf. Without `tokens`, the number is the one on its card."""
    tokens: list[str] = field(default_factory=list)
    """A context and a word, if the number is or comes from that model's probability of the word."""
    working: str = ""
    """How that probability comes about."""
    rounding: float = 0
    """How far from `value` the true number may be, if only its digits on screen were known."""

    @property
    def is_live(self) -> bool:
        return bool(self.cell or (self.model and (self.format == "probability" or not self.tokens)))

    def fixed(self) -> "PickedNumber":
        return replace(self, cell=None, model="", tokens=[])

    @property
    def text(self) -> str:
        return shown(self.value, self.format)
