"""Training both classifiers on labelled texts, and scoring them side by side."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.store import Record
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize_documents
from lmexplorer.topics.labs.classifying.classifiers import Classifiers
from lmexplorer.topics.labs.classifying.curves import ErrorPoint, error_by_length, error_by_size
from lmexplorer.topics.labs.classifying.passages import CutPassage, cut, divide_passages, passage_length
from lmexplorer.topics.labs.classifying.reading import listed, read_labelled
from lmexplorer.topics.labs.classifying.scoring import HeldOutTexts
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings
from lmexplorer.topics.labs.held_out import Division, divide
from lmexplorer.topics.labs.report import NoticeKeeper, TrainedLab, make_report

MOST_CLASSES = 100
_IN_TEST_FOLDER = re.compile(r"(^|/)test(ing)?/", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class ScoredClassifiers:
    classifiers: Classifiers
    texts: HeldOutTexts | None
    """None, and the curves empty, where a saved training did not keep them."""
    by_length: list[ErrorPoint]
    by_size: list[ErrorPoint]

    def required_texts(self) -> HeldOutTexts:
        if self.texts is None:
            raise UserError("This training was saved without its held-out texts. Choose its data again.")
        return self.texts

    def state(self) -> Record:
        return {
            "classifiers": self.classifiers.state(),
            "texts": self.texts and vars(self.texts),
            "by_length": [asdict(point) for point in self.by_length],
            "by_size": [asdict(point) for point in self.by_size],
        }

    @classmethod
    def restore(cls, state: Record) -> Self:
        return cls(
            Classifiers.restore(state["classifiers"]),
            HeldOutTexts(**state["texts"]) if state["texts"] else None,
            [ErrorPoint(**point) for point in state["by_length"]],
            [ErrorPoint(**point) for point in state["by_size"]],
        )


def _read_with_test_set(
    source: Source, settings: ClassifyingSettings, monitor: Monitor
) -> tuple[list[Document], list[Document]]:
    """The test set is the test file, or else any folder named "test" that has the same classes."""
    documents = read_labelled(source, settings, monitor)
    if source.test:
        known = {each.label for each in documents}
        test_set = read_labelled(Source.of(source.test), settings, monitor.part(1, 1), known)
        if not test_set:
            raise UserError(f"{Path(source.test).name} has no text with one label.")
        return documents, test_set
    in_folder = [each for each in documents if _IN_TEST_FOLDER.search(each.name)]
    others = [each for each in documents if not _IN_TEST_FOLDER.search(each.name)]
    if {each.label for each in others} & {each.label for each in in_folder}:
        monitor.notice("The test folder is the test set.")
        return others, in_folder
    return documents, []


def _check_classes(documents: Sequence[Document]) -> None:
    if not 1 < (classes := len({each.label for each in documents})) <= MOST_CLASSES:
        raise UserError(f"There must be from 2 to {MOST_CLASSES} different labels, not {classes:,}.")


def read_division(
    source: Source, settings: ClassifyingSettings, monitor: Monitor = SILENT
) -> tuple[Division[Document], str]:
    """The texts to learn from and to score, and a phrase that says how they were cut, if they were."""
    documents, test_set = _read_with_test_set(source, settings, monitor.part(0, 0.5))
    if not (length := passage_length(documents, settings.passage)):
        return divide(documents, test_set, lambda each: each.text, "texts", settings, monitor), ""
    _check_classes(documents)
    # The test set comes first, so that it stays whole where the training text repeats it.
    passages = cut([*test_set, *documents], length, monitor.part(0.5, 1))
    training = [each for each in passages if each.document >= len(test_set)]
    if emptied := {each.label for each in documents} - {each.label for each in training}:
        raise UserError(f"All of {min(emptied)} is also in another class or in the test set.")
    cutting = f"passages of about {length:,} words"
    if not test_set:
        division, held_out_by = divide_passages(training, settings, monitor)
        return division, f"{cutting}, {held_out_by}"
    tested: list[Document] = [each for each in passages if each.document < len(test_set)]
    return divide(training, tested, lambda each: each.text, "passages", settings, monitor), cutting


def _runs(held_out: Sequence[Document]) -> Ints:
    """A number for each text. Passages that were held out together share theirs."""
    keys = [
        (each.label, each.group if isinstance(each, CutPassage) else i) for i, each in enumerate(held_out)
    ]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys])


def _announce_unequal_classes(held_out: Sequence[Document], monitor: Monitor) -> None:
    sizes = Counter(each.label for each in held_out).most_common()
    if sizes[0][1] > sizes[-1][1] + 1:
        shares = [f"{label} {formats.percent(size / len(held_out))}" for label, size in sizes]
        monitor.notice(f"The held-out classes are unequal: {listed(shares)}.")


def listed_priors(classifiers: Classifiers) -> str:
    priors = zip(classifiers.labels, np.exp2(classifiers.priors).tolist(), strict=True)
    return listed([f"{label} {p:.3g}" for label, p in priors])


def _describe(classifiers: Classifiers, settings: ClassifyingSettings, cutting: str) -> str:
    """The settings that were in effect, for captions."""
    unit = classifiers.vocabulary.tokenizer.unit
    added = f" (lambda {settings.lambda_:g})" if settings.smoother_settings else ""
    target = f", target {settings.target}" if settings.target else ""
    passages = f"{cutting}; " if cutting else ""
    return (
        f"{passages}{unit}s, {settings.smoother}{added}, order {settings.ngram_order}, l2 {settings.l2:g}, "
        f"seed {settings.seed}{target}; prior {listed_priors(classifiers)}"
    )


def train(
    source: Source, settings: ClassifyingSettings, monitor: Monitor = SILENT
) -> TrainedLab[ScoredClassifiers]:
    monitor = NoticeKeeper(monitor, source)
    division, cutting = read_division(source, settings, monitor.part(0, 0.2))
    _check_classes(division.training)
    _announce_unequal_classes(division.held_out, monitor)
    text = tokenize_documents(division.training, Reading(tokens=settings.tokens), monitor.part(0.2, 0.3))
    classifiers = Classifiers.fit(text, settings, monitor.part(0.3, 0.55))
    if settings.prior:
        # A bare number does not say which class it went to.
        monitor.notice(f"The prior is {listed_priors(classifiers)}.")

    monitor.progress(0.55, "Classing the held-out texts")
    held_out = classifiers.tokenize(division.held_out)
    texts = HeldOutTexts.classed_by(classifiers, held_out)
    runs = _runs(division.held_out)
    by_length = error_by_length(classifiers, held_out, texts.right, runs, monitor.part(0.6, 0.7))
    by_size = error_by_size(
        classifiers, division.training, held_out, texts.right, settings, monitor.part(0.7, 1)
    )

    noun, evaluation = "passages" if cutting else "texts", texts.evaluation(settings.target)
    described = _describe(classifiers, settings, cutting)
    report = make_report(source, settings, division, noun, monitor.notices, evaluation, described)
    return TrainedLab(ScoredClassifiers(classifiers, texts, by_length, by_size), report)
