"""The ranked spellings of typed words, with their alignments."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Column, Table
from lmexplorer.topics.labs.report import TrainedLab
from lmexplorer.topics.labs.transliteration.alignment import Link
from lmexplorer.topics.labs.transliteration.model import Transliterator
from lmexplorer.topics.labs.transliteration.pairs import LONGEST_WORD


@dataclass(frozen=True)
class TransliterationView(Settings):
    text: str = setting("kamal bimala bangladesh", "Words in Latin letters.", label="Words")
    top: int = setting(
        3, "How many spellings to list for each word.", label="Choices", low=1, high=12, more=True
    )


def alignment(links: Iterable[Link]) -> str:
    """A silent letter, or a vowel sign that cannot be drawn alone, joins the link before it."""
    groups: list[Link] = []
    for latin, piece in links:
        if groups and (not piece or unicodedata.category(piece[0]).startswith("M")):
            groups[-1] = (groups[-1][0] + latin, groups[-1][1] + piece)
        else:
            groups.append((latin, piece))
    return "  ".join(map(":".join, groups))


def figure(
    trained: TrainedLab[Transliterator], view: TransliterationView, monitor: Monitor = SILENT
) -> Table:
    model, words = trained.model, view.text.split()
    if not words or max(map(len, words)) > LONGEST_WORD:
        raise UserError(f"Type some words in Latin letters, each of at most {LONGEST_WORD}.")
    rows = []
    for number, word in enumerate(words):
        monitor.progress(number / len(words), "Spelling")
        rows += [(word, rank, found) for rank, found in enumerate(model.spellings(word)[: view.top])]
    links = [alignment(found.links) for _, _, found in rows]
    return Table(
        [
            Column("Latin", [word for word, _, _ in rows]),
            Column("Spelling", [found.word for _, _, found in rows]),
            Column("Alignment", links, help="What the letters stand for.", tips=links),
            Column("Probability", [2**found.log_probability for _, _, found in rows], "probability"),
        ],
        highlighted=[i for i, (_, rank, _) in enumerate(rows) if not rank],
        title="Likeliest spellings",
        caption=trained.report.caption,
    )
