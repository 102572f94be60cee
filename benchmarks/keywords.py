"""Keywords between the two halves of the novels, and a concordance of their commonest word."""

import json
import sys

import lmexplorer
from benchmarks.measure import LMEXPLORER, brief, need_module, race, run, timed
from lmexplorer.topics.corpus.concordance_figure import Search
from lmexplorer.topics.corpus.dispersion_figure import concordance_view

_SCIKIT_LEARN = """
import sys
import numpy as np
from scipy.special import xlogy
from sklearn.feature_extraction.text import CountVectorizer

texts = [open(path, encoding="utf-8").read() for path in sys.argv[1:]]
vectorizer = CountVectorizer(ngram_range=(1, 3), token_pattern=r"\\w+(?:'\\w+)*|[^\\w\\s]")
counts = vectorizer.fit_transform(texts).toarray().astype(float)
totals = counts.sum(axis=1, keepdims=True)
g2 = sum(
    2 * xlogy(cells, cells / (totals * cells.sum(axis=0) / totals.sum())).sum(axis=0)
    for cells in (counts, totals - counts)
)
print(vectorizer.get_feature_names_out()[np.argsort(-g2)[:200]])
"""


def _halves(data):
    whole = data.novels().read_bytes()
    middle = whole.index(b"\n", len(whole) // 2) + 1
    first, second = data.scratch / "first-half.txt", data.scratch / "second-half.txt"
    first.write_bytes(whole[:middle])
    second.write_bytes(whole[middle:])
    return first, second


def keywords_of_halves(data):
    """Whole processes, from the raw files. The peer needs several gigabytes, so it runs once."""
    need_module("sklearn")
    halves, out = _halves(data), data.scratch / "keywords.json"
    peak, ours = timed(lambda: run(*LMEXPLORER, "keywords", *halves, "--order", 3, "--json", stdout=out))
    assert len(json.loads(out.read_text("utf-8"))) == 200
    work = "Keywords up to trigrams, between the halves of the novels"
    mine = f"{brief(ours)}, {peak / 1e9:.2f} GB"
    try:
        their_peak, theirs = timed(run, sys.executable, "-c", _SCIKIT_LEARN, *halves)
    except RuntimeError:
        yield work, mine, "scikit-learn did not finish"
        return
    yield work, mine, f"scikit-learn: {brief(theirs)}, {their_peak / 1e9:.2f} GB", f"{theirs / ours:.1f}×"


def concordance_of_the(data):
    """Both start from tokens, and give the count and 500 lines. NLTK's index is built before it is timed."""
    need_module("nltk")
    from nltk.text import ConcordanceIndex

    corpus = lmexplorer.load_corpus(data.novels())
    index, indexing = timed(ConcordanceIndex, corpus.words("train"))
    peer = f"NLTK, after {brief(indexing)} of indexing"

    def ours(search):
        return concordance_view(corpus, search, "", "lines")

    def theirs():
        return index.find_concordance("the")[:500]

    yield race("Concordance of “the” in the novels", peer, lambda: ours(Search("the")), theirs, data.repeats)
    yield "The same, sorted by the words to the right", brief(timed(ours, Search("the", sort="right"))[1])


ALL = [keywords_of_halves, concordance_of_the]
