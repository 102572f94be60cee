"""The names that `import lmexplorer` gives."""

from lmexplorer.api.corpora import load_corpus
from lmexplorer.api.models import load_model, train
from lmexplorer.core.errors import UserError

__all__ = [
    "UserError",
    "load_corpus",
    "load_model",
    "train",
]
