"""A tokenised text, before any vocabulary is chosen."""

from dataclasses import dataclass, field

from lmexplorer.core.arrays import Ints
from lmexplorer.text.options import Reading

SYMBOLS = ("<unk>", "</s>", "<s>")
UNK, END, START = range(3)


@dataclass(frozen=True, eq=False)
class Text:
    types: list[str]
    """Every distinct token, with `SYMBOLS` first."""
    tokens: Ints
    """Indices into `types`. `END` closes every sentence, and `START` never occurs."""
    reading: Reading
    spellings: dict[str, str] = field(default_factory=dict)
    """The usual capitals of folded types, where they have any: "america" to "America"."""
    notices: tuple[str, ...] = ()
