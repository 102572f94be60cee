"""The labs that learn from examples."""

import html
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic

from lmexplorer.api.arguments import checked_corpus
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.files import PathLike, protect_inputs
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Table
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source
from lmexplorer.topics.examples import example
from lmexplorer.topics.labs import report_figures
from lmexplorer.topics.labs.classifying import figures as classifying_figures
from lmexplorer.topics.labs.classifying import lab as classifying
from lmexplorer.topics.labs.classifying.classifiers import BAYES
from lmexplorer.topics.labs.classifying.reading import CorpusSource
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings
from lmexplorer.topics.labs.classifying.text_figures import Selection, coloured_text
from lmexplorer.topics.labs.report import ModelT, TrainedLab
from lmexplorer.topics.labs.tagging import figures as tagging_figures
from lmexplorer.topics.labs.tagging import lab as tagging
from lmexplorer.topics.labs.tagging.taggers import Taggers
from lmexplorer.topics.labs.transliteration import figures as transliteration_figures
from lmexplorer.topics.labs.transliteration import lab as transliteration
from lmexplorer.topics.labs.transliteration.model import Transliterator, example_pairs

Paths = PathLike | Iterable[PathLike]
Classes = Paths | Corpus | Iterable[Corpus] | Mapping[str, Corpus]


@dataclass(frozen=True, eq=False, repr=False)
class LabResult(Generic[ModelT]):
    """What a lab has learned. It shows itself as its held-out scores."""

    trained: TrainedLab[ModelT]

    @property
    def scores(self) -> Table:
        return report_figures.scores(self.trained.report)

    @property
    def caption(self) -> str:
        return self.trained.report.caption

    @property
    def notices(self) -> list[str]:
        """What was left out or decided on the way, such as overlap with the test file."""
        return list(self.trained.report.notices)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.trained.report.data_name}: {self.trained.report.sizes}>"

    def __str__(self) -> str:
        return "\n".join([self.caption, *self.notices, "", str(self.scores)])

    def _repr_html_(self) -> str:
        notices = "".join(f"<p>{html.escape(notice)}</p>" for notice in self.notices)
        return f"{self.scores._repr_html_()}{notices}"


class ClassifyingResult(LabResult[classifying.ScoredClassifiers]):
    def classes(self, text: str = "") -> Table:
        """Each class with its prior and heaviest words, and its probability given `text` if there is one."""
        require_type("text", text, str, "a string")
        return classifying_figures.classes_table(self.trained.model.classifiers, text)

    def weights(self) -> Table:
        """The words that weigh most in each class."""
        return classifying_figures.weights_table(self.trained.model.classifiers)

    def texts(self, method: str = BAYES, right: str | None = None, guess: str | None = None) -> Table:
        """The held-out texts with their posteriors, worst first. `right` and `guess` pick classes."""
        view = classifying_figures.ClassifyingView(show="texts")
        return classifying_figures.figure(self.trained, view, Selection(method, right, guess)).to_table()

    def evidence(self, text: str) -> Table:
        """The prior's and each token's log odds in bits, which add up to the posterior's."""
        require_type("text", text, str, "a string")
        classifiers = self.trained.model.classifiers
        return coloured_text(classifiers, classifiers.typed(text)).to_table()


class TaggingResult(LabResult[Taggers]):
    def tags(self, text: str) -> Table:
        """Each word's tag by each tagger. A "|" separates sentences."""
        require_type("text", text, str, "a string")
        if not (sentences := tagging.typed_sentences(text)):
            raise UserError("The text has no words.")
        return tagging_figures.side_by_side(self.trained.model, sentences, self.caption)


class TransliterationResult(LabResult[Transliterator]):
    def spellings(self, text: str, top: int = 3) -> Table:
        """The `top` likeliest spellings of each word, with their alignments."""
        view = transliteration_figures.TransliterationView(text, top)
        return transliteration_figures.figure(self.trained, view)


def _source(data: Paths | None, test: PathLike | None, default: Source) -> Source:
    require_type("test", test, str | os.PathLike | None, "a path")
    if data is None:
        return Source.of(*default.paths, test=test)
    paths = list(data) if isinstance(data, Iterable) and not isinstance(data, str) else [data]
    if not paths:
        raise UserError("Give at least one file.")
    for path in paths:
        require_type("data", path, str | os.PathLike, "a path or a list of paths")
    source = Source.of(*map(str, paths), test=test)
    protect_inputs(source.files())
    return source


def _classes_source(data: Classes | None, test: PathLike | None) -> Source:
    require_type("test", test, str | os.PathLike | None, "a path")
    given: list[Any]
    if isinstance(data, Mapping):
        names, given = [str(name) for name in data], list(data.values())
    elif isinstance(data, Iterable) and not isinstance(data, str):
        names, given = [], list(data)
    else:
        names, given = [], [data]
    if not names and not any(isinstance(each, Corpus) for each in given):
        return _source(None if data is None else given, test, example("topics.csv"))
    corpora = [checked_corpus(each) for each in given]
    titles = tuple(names or [corpus.title for corpus in corpora])
    return CorpusSource(
        test=str(test) if test else None,
        names=titles,
        titles=titles,
        texts=tuple(corpus.text.written for corpus in corpora),
    )


def classify(
    data: Classes | None = None,
    *,
    test: PathLike | None = None,
    prior: float | str | None = None,
    monitor: Monitor = SILENT,
    **settings: object,
) -> ClassifyingResult:
    """Train maxent and a language model for each class.

    `data` is a list with a path or a corpus for each class, or a dictionary of corpora by class. One table,
    folder or corpus is classed by its own labels. `prior` is the first class's, or such as "doyle=0.7".

    Settings: `tokens`, `smoother`, `lambda_`, `order`, `passage`, `l2`, `target`, `share`, `seed`, `column`,
    `label_column`, `format`, `encoding`.
    """
    chosen = ClassifyingSettings.parse(settings | {"prior": None if prior is None else str(prior)})
    return ClassifyingResult(classifying.train(_classes_source(data, test), chosen, monitor))


def tag(
    data: Paths | None = None, *, test: PathLike | None = None, monitor: Monitor = SILENT, **settings: object
) -> TaggingResult:
    """Train four taggers on CoNLL-U, CoNLL columns or word/TAG text.

    Settings: `column`, `share`, `seed`, `encoding`.
    """
    source = _source(data, test, example("parts-of-speech.txt"))
    return TaggingResult(tagging.train(source, tagging.TaggingSettings.parse(settings), monitor))


def transliterate(
    data: Paths | None = None,
    *,
    test: PathLike | None = None,
    script: str = "bengali",
    monitor: Monitor = SILENT,
    **settings: object,
) -> TransliterationResult:
    """Learn from a table of word pairs, or else from the bundled list for `script`.

    Settings: `order`, `share`, `seed`, `encoding`.
    """
    source = _source(data, test, example_pairs(script))
    chosen = transliteration.TransliterationSettings.parse(settings)
    return TransliterationResult(transliteration.train(source, chosen, monitor))
