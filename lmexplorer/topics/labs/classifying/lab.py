"""Training both classifiers on labelled texts, and scoring them side by side."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.text.loading import Source, load_documents
from lmexplorer.text.options import Reading
from lmexplorer.text.readers.formats import FormatName
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize_documents
from lmexplorer.topics.labs.classifying.classifiers import Classifiers
from lmexplorer.topics.labs.evaluation import Evaluation, confusion, f1
from lmexplorer.topics.labs.held_out import Division, HeldOutSettings, divide
from lmexplorer.topics.labs.report import NoticeKeeper, TrainedLab, make_report

MOST_CLASSES = 100
_IN_TEST_FOLDER = re.compile(r"(^|/)test(ing)?/", re.IGNORECASE)


@dataclass(frozen=True)
class ClassifyingSettings(HeldOutSettings):
    column: str | None = setting(
        None, "The column of a table that holds the text, by name or number.", label="Text column", more=True
    )
    label_column: str | None = setting(
        None, "The column of a table that holds the labels, by name or number.", more=True
    )
    format: FormatName = setting("auto", "The files' format, if the guess is wrong.", more=True)  # noqa: RUF009
    target: str | None = setting(
        None, "Tell this label from all the rest. Auto tells every label from every other.", more=True
    )
    order: int = setting(1, "The n of each class's n-gram model. 1 is naive Bayes.", low=1, high=5, more=True)
    l2: float = setting(
        0.01,
        "How hard maxent's weights are pulled towards zero.",
        label="L2 strength",
        low=1e-4,
        high=100,
        log=True,
        more=True,
    )


def _label_key(label: str) -> str:
    """“Sport” and “sport.” are one label."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".") or label


def read_labelled(
    source: Source, settings: ClassifyingSettings, monitor: Monitor = SILENT, known: Iterable[str] = ()
) -> list[Document]:
    """The texts that have words and one label. Labels are spelt as in `known`, or as most texts do."""
    reading = Reading(
        encoding=settings.encoding,
        column=settings.column,
        label_column=settings.label_column,
        format=settings.format,
    )
    found = [document for document in load_documents(source, reading, monitor) if document.text.strip()]
    if all(document.label in ("", document.text) for document in found):
        raise UserError(
            f"{source.name} has no texts with labels. Put each class in a folder, or name the label column."
        )
    if target := settings.target:
        has = [_label_key(target) in map(_label_key, document.label.split("|")) for document in found]
        if not any(has):
            raise UserError(f"No text in {source.name} has the label {target!r}.")
        for i, document in enumerate(found):
            if document.label:
                found[i] = replace(document, label=target if has[i] else f"not {target}")
    kept = [document for document in found if document.label and "|" not in document.label]
    if len(kept) < len(found):
        monitor.notice(f"Texts with no label, or with several, were left out: {len(found) - len(kept):,}.")
    commonest = [label for label, _ in Counter(document.label for document in kept).most_common()]
    spellings = {_label_key(label): label for label in reversed([*known, *commonest])}
    if respelt := [label for label in commonest if spellings[_label_key(label)] != label]:
        monitor.notice(f"The label “{respelt[0]}” was read as “{spellings[_label_key(respelt[0])]}”.")
    return [replace(document, label=spellings[_label_key(document.label)]) for document in kept]


def evaluate(classifiers: Classifiers, documents: list[Document], target: str | None = None) -> Evaluation:
    """F1 is the target's, or the mean over the classes."""
    labels = [*classifiers.labels, *sorted({each.label for each in documents} - {*classifiers.labels})]
    right = np.array([labels.index(document.label) for document in documents])
    found = classifiers.log_probs(tokenize_documents(documents, Reading()))
    guesses = {"Commonest class": np.full(len(right), classifiers.priors.argmax())}
    guesses |= {name: logs.argmax(axis=1) for name, logs in found.items()}
    scores, confusions = {}, {}
    for name, guessed in guesses.items():
        table = confusions[name] = confusion(right, guessed, len(labels))
        counted = [labels.index(target)] if target else np.union1d(right, guessed)
        mean = np.mean([f1(table[i, i], table[:, i].sum(), table[i].sum()) for i in counted])
        scores[name] = {"Accuracy": float(np.mean(guessed == right)), "F1": float(mean)}
    return Evaluation(scores, labels, confusions)


def read_division(
    source: Source, settings: ClassifyingSettings, monitor: Monitor = SILENT
) -> Division[Document]:
    """The test set is the test file, or else any folder named "test" that has the same classes."""
    documents = read_labelled(source, settings, monitor)
    test_set: list[Document] = []
    in_folder = [each for each in documents if _IN_TEST_FOLDER.search(each.name)]
    others = [each for each in documents if not _IN_TEST_FOLDER.search(each.name)]
    if source.test:
        known = {each.label for each in documents}
        test_set = read_labelled(Source.of(source.test), settings, monitor.part(1, 1), known)
        if not test_set:
            raise UserError(f"{Path(source.test).name} has no text with one label.")
    elif {each.label for each in others} & {each.label for each in in_folder}:
        monitor.notice("The test folder is the test set.")
        documents, test_set = others, in_folder
    # In order of label, so that each class gives its share.
    documents.sort(key=lambda each: each.label)
    return divide(documents, test_set, lambda each: each.text, "texts", settings, monitor)


def train(
    source: Source, settings: ClassifyingSettings, monitor: Monitor = SILENT
) -> TrainedLab[Classifiers]:
    monitor = NoticeKeeper(monitor, source)
    division = read_division(source, settings, monitor.part(0, 0.3))
    if not 1 < (classes := len({each.label for each in division.training})) <= MOST_CLASSES:
        raise UserError(f"There must be from 2 to {MOST_CLASSES} different labels, not {classes:,}.")
    text = tokenize_documents(division.training, Reading(), monitor.part(0.3, 0.5))
    classifiers = Classifiers.fit(text, settings.order, settings.l2, monitor.part(0.5, 0.9))
    monitor.progress(0.9, "Classing the held-out texts")
    evaluation = evaluate(classifiers, division.held_out, settings.target)
    report = make_report(source, settings, division, "texts", monitor.notices, evaluation)
    return TrainedLab(classifiers, report)
