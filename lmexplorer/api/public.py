"""The names that `import lmexplorer` gives."""

from lmexplorer.api.corpora import load_corpus
from lmexplorer.api.exercises import entropy, maximum_entropy, maximum_entropy_weights
from lmexplorer.api.keyboard import expand_abbreviations, keystrokes, suggest
from lmexplorer.api.labs import classify, rescore, tag, transliterate
from lmexplorer.api.models import load_model, train
from lmexplorer.core.errors import UserError
from lmexplorer.models.registry import register

__all__ = [
    "UserError",
    "classify",
    "entropy",
    "expand_abbreviations",
    "keystrokes",
    "load_corpus",
    "load_model",
    "maximum_entropy",
    "maximum_entropy_weights",
    "register",
    "rescore",
    "suggest",
    "tag",
    "train",
    "transliterate",
]
