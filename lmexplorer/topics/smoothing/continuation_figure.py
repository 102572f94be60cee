"""Frequency against continuation count: why Kneser-Ney does not back off to frequency."""

from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import ACCENT, FAINT, GREY, HIGHLIGHT
from lmexplorer.figures.spec import Axis, Column, Line, Mark, Phrases, Plot, Points, Table
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import SYMBOLS
from lmexplorer.topics.named_model import NgramKeys, Occurrences
from lmexplorer.topics.smoothing.continuation import continuations


@dataclass(frozen=True)
class ContinuationOptions(Settings):
    outliers: int = setting(10, "How many of the words with the fewest contexts to name.", low=2, high=50)
    find: str = setting("", "Mark these words too.")


def continuation(
    corpus: Corpus, options: ContinuationOptions, monitor: Monitor = SILENT
) -> tuple[Plot, Table]:
    found, vocabulary = continuations(corpus, options.outliers, monitor), corpus.vocabulary
    counts, contexts, words = found.counts, found.contexts, vocabulary.words
    typed = vocabulary.tokenizer.split(options.find.strip())[:20]
    sought = [i for i in vocabulary.ids(typed).tolist() if i >= len(SYMBOLS)]

    def points(chosen: list[int], label: str, style: int, named: bool = True) -> Points:
        ids = np.array(chosen, int)
        return Points(
            counts[ids],
            contexts[ids],
            label=label,
            style=style,
            texts=vocabulary.decode(chosen) if named else (),
            tips=[f"{words[i]}\nCount {counts[i]:,}, continuation count {contexts[i]:,}" for i in chosen],
            keys=NgramKeys(ids[:, None]),
        )

    subtitle = "Words that follow few others get little from Kneser-Ney elsewhere."
    if missing := [word for word in typed if word not in vocabulary.index]:
        subtitle += f" Not in the vocabulary: {', '.join(missing)}."
    plot = Plot(
        [
            points(list(range(len(SYMBOLS), len(words))), "All words", FAINT, named=False),
            Line(*found.curve, label="If shuffled", style=GREY, dashed=True, markers=False),
            points(found.bound, "Few contexts", HIGHLIGHT),
            points(found.versatile, "Many contexts", ACCENT),
        ],
        Axis("Count", log=True),
        Axis("Continuation count", log=True),
        marks=[Mark(counts[i], contexts[i], words[i], key=Occurrences((i,))) for i in sought],
        title="Frequency against continuation count",
        subtitle=subtitle,
        caption=f"{corpus.describe()}.",
    )
    styles = dict.fromkeys(sought, GREY) | dict.fromkeys(found.bound, HIGHLIGHT)
    styles |= dict.fromkeys(found.versatile, ACCENT)
    listed = np.array(list(dict.fromkeys([*styles, *range(len(SYMBOLS), len(words))])))
    before, times = found.before[listed], found.times[listed]
    columns = [
        Column("Word", Phrases(listed[:, None], words)),
        Column("Count", counts[listed], "count"),
        Column("Contexts", contexts[listed], "count", help="How many different words come just before it."),
        Column(
            "Mostly after",
            [
                f"{words[i]} ({n:,})" if n else ""
                for i, n in zip(before.tolist(), times.tolist(), strict=True)
            ],
            align="right",
            help="The word that most often comes before it, and how often.",
            keys=NgramKeys(np.column_stack([before, listed])),
        ),
    ]
    title, keys = "All words, outliers first", NgramKeys(listed[:, None])
    table = Table(columns, styles=list(styles.values()), keys=keys, title=title, caption=plot.caption)
    # Most points are drawn without their words, which an export needs.
    return replace(plot, data=Table(columns[:3])), table
