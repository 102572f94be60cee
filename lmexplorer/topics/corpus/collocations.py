"""The words that keep company with a word."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Column, Table
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, tally
from lmexplorer.text.wildcards import escaped
from lmexplorer.topics.corpus.association import log_likelihood
from lmexplorer.topics.corpus.concordance_figure import Search, search_corpus


@dataclass(frozen=True)
class CollocationOptions(Settings):
    find: str = setting(
        "", "A word, or words in a row. * is any word, govern* any that starts so, and he|she either."
    )
    left: int = setting(4, "How many tokens to its left are neighbours.", low=0, high=20)
    right: int = setting(4, "How many tokens to its right are neighbours.", low=0, high=20)
    min_count: int = setting(
        3,
        "Leave out rarer neighbours, which mutual information overrates.",
        label="Minimum count",
        low=1,
        more=True,
    )


def collocations_table(corpus: Corpus, options: CollocationOptions, monitor: Monitor = SILENT) -> Table:
    """Evert's surface co-occurrence: the tokens near the word, each counted once, against all the others."""
    if not options.find.strip():
        raise UserError("Type a word under Find to see the words that keep company with it.")
    search = Search(options.find, left=options.left, right=options.right)
    found = search_corpus(corpus, search)
    matches, text = found.matches, found.matches.text
    is_near, is_match = np.zeros(len(text.tokens), bool), np.zeros(len(text.tokens), bool)
    for positions, inside in matches.neighbours("left", options.left):
        is_near[positions[inside]] = True
    for positions, inside in matches.neighbours("right", options.right):
        is_near[positions[inside]] = True
    for offset in range(matches.length):
        is_match[matches.places + offset] = True
    near = tally(text.tokens[is_near & ~is_match], len(text.types))
    anywhere = tally(text.tokens[~is_match], len(text.types))
    anywhere[END] = 0
    total_near, total = int(near.sum()), int(anywhere.sum())
    expected = anywhere * total_near / max(total, 1)
    g2 = log_likelihood(near, anywhere - near, total_near, total - total_near)
    rows = np.flatnonzero((near >= options.min_count) & (near > expected))
    rows = rows[np.argsort(-g2[rows], kind="stable")]
    words = [text.types[i] for i in rows.tolist()]
    columns = [
        Column("Collocate", words),
        Column("Near", near[rows], "count", help="How often it is a neighbour, within the sentence."),
        Column("Expected", expected[rows], "number", help="How often it would be one by chance."),
        Column("Anywhere", anywhere[rows], "count"),
        Column("G²", g2[rows], "number", help="Log-likelihood: how sure the attraction is."),
        Column(
            "Mutual information",
            np.log2(near[rows] / expected[rows]),
            "bits",
            help="log₂ of near over expected: how strong the attraction is.",
        ),
    ]
    return Table(
        columns,
        keys=[Search(options.find, near=escaped(w), left=options.left, right=options.right) for w in words],
        title=f"Collocations of {found.what}",
        subtitle=f"{found.title}. These are commoner than by chance in a span of {options.left} to its "
        f"left and {options.right} to its right.",
        caption=found.caption,
    )
