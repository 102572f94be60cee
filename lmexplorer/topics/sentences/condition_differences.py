"""Whether the conditions of an experiment differ in surprisal: a t-test over the items, for each pair."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Table
from lmexplorer.topics.named_model import caption
from lmexplorer.topics.sentences.conditions_figure import chosen_conditions
from lmexplorer.topics.sentences.scores import ModelBits
from lmexplorer.topics.sentences.stimuli import Stimuli

_ITEM_NAMES = ("item", "itemid", "itemno", "itemnr", "itemnum", "itemnumber", "set", "pair", "pairid")
_ROUNDING_BITS = 1e-3
"""A network gives the same words slightly different bits in different sentences. That is no difference."""
_LEVEL = 0.05
_ItemBits = dict[str, float]


class _Difference(NamedTuple):
    """What cannot be had is NaN."""

    items: str
    bits: float
    low: float = np.nan
    high: float = np.nan
    t: float = np.nan
    degrees: float = np.nan
    p: float = np.nan


def differences_table(
    stimuli: Stimuli,
    results: Sequence[ModelBits],
    column: str | None = None,
    position: int = 0,
    monitor: Monitor = SILENT,
) -> Table:
    """Of the word at a `position`, from 1; or with 0, of whole sentences."""
    table = stimuli.table
    chosen, labels = chosen_conditions(stimuli, column)
    words = np.flatnonzero(stimuli.positions() == max(position, 1))
    if not len(words):
        raise UserError(f"No sentence has a word at position {position}.")
    rows, texts = stimuli.row_of_word()[words].tolist(), stimuli.text_of_word()[words]
    conditions = [labels[row] for row in rows]
    pairs = list(combinations(dict.fromkeys(conditions), 2))
    if not pairs:
        raise UserError(f"There is only the condition “{conditions[0]}” here, and a difference needs two.")
    item_column = next((each for each in table.columns_named(_ITEM_NAMES) if each != chosen), None)
    if item_column is None:  # a sentence that is there again, as for another reader, counts once
        items = [stimuli.texts[text] for text in texts.tolist()]
    else:
        item_labels = table.labels(item_column)
        items = [item_labels[row] for row in rows]

    found: list[_Difference] = []
    corrected: list[float] = []
    for _, scores in results:
        means = _item_means(conditions, items, scores.word_bits[words] if position else scores.totals[texts])
        tests = [_difference(means[first], means[second], item_column is not None) for first, second in pairs]
        found += tests
        corrected += _holm(np.array([test.p for test in tests])).tolist()
    place = f"word {position}" if position else "whole sentences"
    return Table(
        [
            Column("Model", [each.named_model.label for each in results for _ in pairs]),
            Column("Conditions", [f"{second} − {first}" for first, second in pairs] * len(results)),
            *_test_columns(found),
            Column(
                "p (Holm)", corrected, "probability", help="Allows for the number of pairs of conditions."
            ),
        ],
        styles=[each.named_model.style for each in results for _ in pairs],
        highlighted=[row for row, p in enumerate(corrected) if p < _LEVEL],
        title=f"Differences in surprisal by “{table.columns[chosen]}” in {table.name}: {place}",
        subtitle=f"Two-sided t-tests over the items, with 95% intervals. Marked: p (Holm) is below {_LEVEL}.",
        caption=caption([each.named_model for each in results]),
    )


def _test_columns(found: Sequence[_Difference]) -> list[Column]:
    items, bits, low, high, t, degrees, p = zip(*found, strict=True)
    return [
        Column(
            "Items", items, help="Items that both conditions have are paired. Otherwise it is Welch's test."
        ),
        Column("Bits", bits, "bits", help="Above 0, the condition that is named first is the harder."),
        Column("Low", low, "bits", help="The start of the 95% interval."),
        Column("High", high, "bits", help="The end of the 95% interval."),
        Column("t", t, "number"),
        Column("df", degrees, "number", help="Degrees of freedom."),
        Column("p", p, "probability", help="For this pair alone."),
    ]


def _item_means(conditions: Sequence[str], items: Sequence[str], bits: Floats) -> dict[str, _ItemBits]:
    """For each condition, the mean bits of each of its items."""
    grouped: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in conditions}
    for condition, item, value in zip(conditions, items, bits.tolist(), strict=True):
        if not np.isnan(value):
            grouped[condition][item].append(value)
    return {
        name: {item: sum(values) / len(values) for item, values in by_item.items()}
        for name, by_item in grouped.items()
    }


def _difference(first: _ItemBits, second: _ItemBits, may_pair: bool) -> _Difference:
    """The second less the first."""
    from scipy.special import stdtr, stdtrit

    shared = [item for item in first if item in second] if may_pair else []
    if shared:
        items, samples = f"{len(shared):,} paired", [np.array([second[i] - first[i] for i in shared])]
    else:
        items = f"{len(second):,} and {len(first):,}"
        samples = [np.array(list(second.values())), -np.array(list(first.values()))]
    sizes = np.array([len(sample) for sample in samples])
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = float(sum(sample.sum() / len(sample) for sample in samples))
    if sizes.min() < 2 or not np.isfinite(mean):
        return _Difference(items, mean)
    if all(np.ptp(sample) < _ROUNDING_BITS for sample in samples):  # no spread to test against
        return _Difference(items, mean if abs(mean) >= _ROUNDING_BITS else 0.0)
    # With one sample, Welch's degrees of freedom are Student's.
    variances = np.array([sample.var(ddof=1) for sample in samples]) / sizes
    error, degrees = np.sqrt(variances.sum()), variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    t, reach = mean / error, stdtrit(degrees, 0.975) * error
    return _Difference(items, mean, mean - reach, mean + reach, t, degrees, 2 * stdtr(degrees, -abs(t)))


def _holm(p: Floats) -> Floats:
    """NaN sorts last, and stays NaN."""
    order, corrected = np.argsort(p), np.empty(len(p))
    tests_left = np.count_nonzero(~np.isnan(p)) - np.arange(len(p))
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * tests_left), 1)
    return corrected
