"""The words that weigh most, and what the classifiers make of a typed text."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Bars, Column, Figure, Panels, Plot, Table
from lmexplorer.models.likeliest import likeliest
from lmexplorer.topics.labs.classifying.classifiers import METHODS, Classifiers
from lmexplorer.topics.labs.report import TrainedLab
from lmexplorer.topics.labs.report_figures import confusions

_WORDS = 10
_MOST_CLASSES = 3
_MOST_BARS = 8
_LISTED = 50
_WEIGHT = "Maxent's weight for the class, less its mean weight for the others."


@dataclass(frozen=True)
class ClassifyingView(Settings):
    text: str = setting(
        "", "Type a text to see its class. Clear it to see the words again.", label="Try a text"
    )
    show: Literal["words", "weights", "confusions"] = setting(
        "words",
        "The words that weigh most, a longer list for every class, or each method's held-out mistakes.",
    )


def figure(trained: TrainedLab[Classifiers], view: ClassifyingView, monitor: Monitor = SILENT) -> Figure:
    report = trained.report
    if view.show == "confusions":
        maps = [replace(confusions(report, method), title=method) for method in METHODS]
        return Panels(maps, title="Confusions on the held-out texts", caption=report.caption)
    classifiers = trained.model
    found: Figure
    if view.show == "weights":
        found = weights_table(classifiers)
    elif view.text.strip():
        found = class_probabilities(classifiers, view.text)
    else:
        found = heaviest(classifiers)
    return replace(found, caption=report.caption)


def heaviest(classifiers: Classifiers) -> Figure:
    plots = []
    for label in np.sort(likeliest(classifiers.priors, _MOST_CLASSES)).tolist():
        words, weights = zip(*classifiers.heaviest(label, _WORDS), strict=True)
        bars = Bars(weights, style=label)
        plots.append(Plot([bars], Axis("Weight"), Axis(categories=words), title=classifiers.labels[label]))
    some = f", for the {len(plots)} largest classes" if len(plots) < len(classifiers.labels) else ""
    return Panels(
        plots,
        title=f"The words that weigh most{some}",
        subtitle=_WEIGHT,
    )


def weights_table(classifiers: Classifiers) -> Table:
    rows = [
        (name, *each)
        for i, name in enumerate(classifiers.labels)
        for each in classifiers.heaviest(i, _LISTED)
    ]
    names, words, weights = zip(*rows, strict=True)
    columns = [Column("Class", names), Column("Word", words), Column("Weight", weights, "number")]
    return Table(columns, title="The words that weigh most in each class", subtitle=_WEIGHT)


def class_probabilities(classifiers: Classifiers, text: str) -> Figure:
    found = classifiers.classify(text)
    kept = likeliest(sum(found.values(), np.zeros(1)), _MOST_BARS)
    return Plot(
        [
            Bars(p[kept], label=method, style=i, texts=[formats.probability(value) for value in p[kept]])
            for i, (method, p) in enumerate(found.items())
        ],
        Axis("P(class | text)"),
        Axis(categories=[classifiers.labels[i] for i in kept]),
        title="The class of your text",
    )


def classes_table(classifiers: Classifiers, text: str) -> Table:
    """Each class with its heaviest words and, if there is a text, its probability by each method."""
    found = classifiers.classify(text) if text else {}
    probabilities = [Column(method, p.tolist(), "probability") for method, p in found.items()]
    words = [
        " ".join(word for word, _ in classifiers.heaviest(i, _WORDS)) for i in range(len(classifiers.labels))
    ]
    return Table([Column("Class", classifiers.labels), *probabilities, Column("Heaviest words", words)])
