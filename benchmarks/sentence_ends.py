"""How well sentence ends are found in a treebank's sentences, run together, beside sentencex alone."""

import gzip
from itertools import accumulate
from pathlib import Path

import sentencex

from benchmarks.data import Data
from lmexplorer.text.options import Reading
from lmexplorer.text.tokenize import tokenize


def treebank_sentences(path: Path) -> list[str]:
    lines = gzip.decompress(path.read_bytes()).decode().split("\n")
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


def accuracy(found, right) -> str:
    """An end is told by how many visible characters come before it."""
    ours, theirs = (set(accumulate(len("".join(each.split())) for each in side)) for side in (found, right))
    hits = len(ours & theirs)
    f1 = 2 * hits / (len(ours) + len(theirs))
    return f"F1 {f1:.4f} (precision {hits / len(ours):.3f}, recall {hits / len(theirs):.3f})"


def sentence_ends(data: Data):
    right = treebank_sentences(data.file("ud-ewt/en_ewt-ud-test.conllu.gz"))
    text = " ".join(right)
    yield (
        "Sentence ends in the English Web Treebank's test text, run together",
        accuracy(tokenize(text, Reading()).written, right),
        f"sentencex: {accuracy(sentencex.segment('en', text), right)}",
    )


ALL = [sentence_ends]
