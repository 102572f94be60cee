"""Whether a corpus has the part that a figure needs."""

from lmexplorer.core.errors import UserError
from lmexplorer.text.corpus import Corpus


def require_part(corpus: Corpus, part: str) -> None:
    if not len(corpus.ids(part)):
        raise UserError(f"This corpus has no {part} part.")
