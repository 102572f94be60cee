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
from lmexplorer.topics.labs.classifying.curves import METHOD_STYLES, length_plot, size_plot
from lmexplorer.topics.labs.classifying.lab import ScoredClassifiers, listed_priors
from lmexplorer.topics.labs.classifying.text_figures import (
    Selection,
    coloured_text,
    held_out_text,
    texts_table,
)
from lmexplorer.topics.labs.report import LabReport, TrainedLab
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
    show: Literal["words", "weights", "confusions", "texts", "error by length", "error by size"] = setting(
        "words",
        "The words that weigh most, a longer list of them, each method's held-out mistakes, the held-out "
        "texts, or the error against the length of a passage or the size of the training text.",
    )


def figure(
    trained: TrainedLab[ScoredClassifiers],
    view: ClassifyingView,
    selection: Selection,
    monitor: Monitor = SILENT,
) -> Figure:
    scored, report = trained.model, trained.report
    classifiers, unit = scored.classifiers, scored.classifiers.vocabulary.tokenizer.unit
    if view.show in ("error by length", "error by size"):
        scored.required_texts()
    found: Figure
    if view.show == "confusions":
        found = confusion_maps(report)
    elif view.show == "weights":
        found = weights_table(classifiers)
    elif view.show == "error by length":
        found = length_plot(scored.by_length, unit, listed_priors(classifiers))
    elif view.show == "error by size":
        found = size_plot(scored.by_size, unit)
    elif view.show == "texts" and selection.number is not None:
        found = held_out_text(classifiers, scored.required_texts(), selection.number)
    elif view.show == "texts":
        found = texts_table(scored.required_texts(), selection)
    elif view.text.strip():
        evidence = coloured_text(classifiers, classifiers.typed(view.text))
        found = Panels([class_probabilities(classifiers, view.text), evidence], columns=1)
    else:
        found = heaviest(classifiers)
    return replace(found, caption=report.caption)


def confusion_maps(report: LabReport) -> Panels:
    """The key of a cell selects its texts."""
    maps = []
    for method in METHODS:
        counts = confusions(report, method)
        keys = [[Selection(method, right, guess) for guess in counts.columns] for right in counts.rows]
        maps.append(replace(counts, title=method, keys=keys))
    return Panels(maps, title="Confusions on the held-out texts")


def heaviest(classifiers: Classifiers) -> Figure:
    labels = np.sort(likeliest(classifiers.priors, _MOST_CLASSES)).tolist()
    found = {label: classifiers.heaviest(label, _WORDS) for label in labels}
    every = [weight for each in found.values() for _, weight in each]
    # One scale for all, so that the bars of two classes can be compared.
    scale = Axis("Weight", limits=(1.05 * min(0, *every), 1.05 * max(0.01, *every)))
    plots = []
    for label in labels:
        words, weights = zip(*found[label], strict=True)
        bars = Bars(weights, style=label)
        plots.append(Plot([bars], scale, Axis(categories=words), title=classifiers.labels[label]))
    some = f", for the {len(plots)} largest classes" if len(plots) < len(classifiers.labels) else ""
    return Panels(
        plots,
        title=f"The {classifiers.vocabulary.tokenizer.unit}s that weigh most{some}",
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
            Bars(
                p[kept],
                label=method,
                style=METHOD_STYLES[method],
                texts=[formats.probability(value) for value in p[kept]],
            )
            for method, p in found.items()
        ],
        Axis("P(class | text)"),
        Axis(categories=[classifiers.labels[i] for i in kept]),
        title="The class of your text",
    )


def classes_table(classifiers: Classifiers, text: str) -> Table:
    """Each class with its prior, its heaviest words and, given a text, its probability by each method."""
    found = classifiers.classify(text) if text else {}
    probabilities = [Column(method, p.tolist(), "probability") for method, p in found.items()]
    words = [
        " ".join(word for word, _ in classifiers.heaviest(i, _WORDS)) for i in range(len(classifiers.labels))
    ]
    priors = Column("Prior", np.exp2(classifiers.priors).tolist(), "probability")
    return Table(
        [Column("Class", classifiers.labels), priors, *probabilities, Column("Heaviest words", words)]
    )
