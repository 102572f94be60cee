"""Explore n-gram, maximum-entropy and neural language models. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name is imported on first use, so that a script, a command or the window loads only what it needs.
_PUBLIC = {
    "api.comparing": ["compare"],
    "api.corpora": ["catalogue_corpus", "corpus_from", "load_corpus"],
    "api.count_tables": ["counts_from", "load_counts"],
    "api.exercises": ["entropy", "maximum_entropy", "maximum_entropy_weights"],
    "api.keyboard": ["expand_abbreviations", "keystrokes", "suggest"],
    "api.keywords": ["keywords"],
    "api.labs": ["classify", "tag", "transliterate"],
    "api.manual": ["look_up"],
    "api.lessons": ["load_lesson"],
    "api.models": ["load_model", "model_names", "train"],
    "api.projects": ["load_project", "new_project", "save_report"],
    "api.rescoring": ["rescore"],
    "api.sentences": ["pairs", "surprisal"],
    "api.sweeping": ["sweep"],
    "core.errors": ["UserError"],
    "core.monitor": ["Monitor"],
    "core.settings": ["Settings", "setting"],
    "figures.report.contents": ["Heading", "Report"],
    "models.base": ["Model", "TrainableModel"],
    "models.ngram.smoother": ["NgramSettings", "Smoother"],
    "models.registry": ["register"],
    "text.corpus": ["Corpus"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}

if TYPE_CHECKING:
    # The same names again, for editors and type checkers.
    from lmexplorer import plot as plot
    from lmexplorer.api.comparing import compare as compare
    from lmexplorer.api.corpora import catalogue_corpus as catalogue_corpus
    from lmexplorer.api.corpora import corpus_from as corpus_from
    from lmexplorer.api.corpora import load_corpus as load_corpus
    from lmexplorer.api.count_tables import counts_from as counts_from
    from lmexplorer.api.count_tables import load_counts as load_counts
    from lmexplorer.api.exercises import entropy as entropy
    from lmexplorer.api.exercises import maximum_entropy as maximum_entropy
    from lmexplorer.api.exercises import maximum_entropy_weights as maximum_entropy_weights
    from lmexplorer.api.keyboard import expand_abbreviations as expand_abbreviations
    from lmexplorer.api.keyboard import keystrokes as keystrokes
    from lmexplorer.api.keyboard import suggest as suggest
    from lmexplorer.api.keywords import keywords as keywords
    from lmexplorer.api.labs import classify as classify
    from lmexplorer.api.labs import tag as tag
    from lmexplorer.api.labs import transliterate as transliterate
    from lmexplorer.api.lessons import load_lesson as load_lesson
    from lmexplorer.api.manual import look_up as look_up
    from lmexplorer.api.models import load_model as load_model
    from lmexplorer.api.models import model_names as model_names
    from lmexplorer.api.models import train as train
    from lmexplorer.api.projects import load_project as load_project
    from lmexplorer.api.projects import new_project as new_project
    from lmexplorer.api.projects import save_report as save_report
    from lmexplorer.api.rescoring import rescore as rescore
    from lmexplorer.api.sentences import pairs as pairs
    from lmexplorer.api.sentences import surprisal as surprisal
    from lmexplorer.api.sweeping import sweep as sweep
    from lmexplorer.core.errors import UserError as UserError
    from lmexplorer.core.monitor import Monitor as Monitor
    from lmexplorer.core.settings import Settings as Settings
    from lmexplorer.core.settings import setting as setting
    from lmexplorer.figures.report.contents import Heading as Heading
    from lmexplorer.figures.report.contents import Report as Report
    from lmexplorer.models.base import Model as Model
    from lmexplorer.models.base import TrainableModel as TrainableModel
    from lmexplorer.models.ngram.smoother import NgramSettings as NgramSettings
    from lmexplorer.models.ngram.smoother import Smoother as Smoother
    from lmexplorer.models.registry import register as register
    from lmexplorer.text.corpus import Corpus as Corpus
else:
    __all__ = sorted([*_MODULE_OF, "plot"])

    def __getattr__(name: str) -> object:
        if name == "plot":
            return import_module(f"{__name__}.plot")
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
