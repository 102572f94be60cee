"""The labs that learn from examples."""

import html
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic

from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.files import PathLike, protect_inputs
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Table
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs import report_figures
from lmexplorer.topics.labs.classifying import figures as classifying_figures
from lmexplorer.topics.labs.classifying import lab as classifying
from lmexplorer.topics.labs.classifying.classifiers import Classifiers
from lmexplorer.topics.labs.examples import example
from lmexplorer.topics.labs.report import ModelT, TrainedLab
from lmexplorer.topics.labs.tagging import figures as tagging_figures
from lmexplorer.topics.labs.tagging import lab as tagging
from lmexplorer.topics.labs.tagging.taggers import Taggers
from lmexplorer.topics.labs.transliteration import figures as transliteration_figures
from lmexplorer.topics.labs.transliteration import lab as transliteration
from lmexplorer.topics.labs.transliteration.model import Transliterator, example_pairs

Paths = PathLike | Iterable[PathLike]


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


class ClassifyingResult(LabResult[Classifiers]):
    def classes(self, text: str = "") -> Table:
        """Each class with its heaviest words, and its probability given `text` if there is one."""
        require_type("text", text, str, "a string")
        return classifying_figures.classes_table(self.trained.model, text)

    def weights(self) -> Table:
        """The words that weigh most in each class."""
        return classifying_figures.weights_table(self.trained.model)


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


def classify(
    data: Paths | None = None, *, test: PathLike | None = None, monitor: Monitor = SILENT, **settings: object
) -> ClassifyingResult:
    """Train maxent and a language model for each class, on a table with labels or a folder for each class.

    Settings: `column`, `label_column`, `format`, `target`, `order`, `l2`, `share`, `seed`, `encoding`.
    """
    source = _source(data, test, example("topics.csv"))
    chosen = classifying.ClassifyingSettings.parse(settings)
    return ClassifyingResult(classifying.train(source, chosen, monitor))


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
