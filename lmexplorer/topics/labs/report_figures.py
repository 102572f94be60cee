"""A lab's report: its scores on held-out examples, and what was mistaken for what."""

import numpy as np

from lmexplorer.figures.spec import Column, HeatMap, Table
from lmexplorer.topics.labs.evaluation import Evaluation
from lmexplorer.topics.labs.report import LabReport

_MOST_LABELS = 20
_HELP = {
    "Accuracy": "The share that is right.",
    "New words": "The accuracy on words that never occur in training.",
    "Entity F1": "The harmonic mean of precision and recall. An entity needs the right kind and ends.",
    "F1": "The harmonic mean of precision and recall: the target label's, or the mean over all labels.",
    "Character error": "The edits that would mend the first choices, for each character of the right words.",
    "Word error": "The share of first choices that are wrong.",
}


def score_columns(evaluation: Evaluation) -> list[Column]:
    found = evaluation.scores
    measures = [
        Column(name, [row[name] for row in found.values()], "percent", help=_HELP[name])
        for name in next(iter(found.values()))
    ]
    return [Column("Method", list(found)), *measures]


def scores(report: LabReport) -> Table:
    columns = score_columns(report.evaluation)
    return Table(columns, title="Held-out score", subtitle=report.sizes, caption=report.caption)


def confusions(report: LabReport, method: str) -> HeatMap:
    counts = np.asarray(report.evaluation.confusions[method])
    used = counts.sum(axis=0) + counts.sum(axis=1)
    kept = np.sort(np.argsort(-used, kind="stable")[: min(_MOST_LABELS, np.count_nonzero(used))])
    labels, shown = [report.evaluation.labels[i] for i in kept], counts[np.ix_(kept, kept)]
    return HeatMap(
        labels,
        labels,
        shown,
        row_label="Right answer",
        column_label="Guess",
        format="count",
        texts=[[f"{count:,}" if count else "" for count in row] for row in shown.tolist()],
        log=True,
        title=f"{method}: confusions on the held-out examples",
        subtitle=f"The {len(kept)} commonest labels" if len(kept) < np.count_nonzero(used) else "",
        caption=report.caption,
    )
