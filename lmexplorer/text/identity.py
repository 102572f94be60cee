"""Telling corpora apart by their content."""

from weakref import WeakKeyDictionary

import numpy as np
import xxhash

from lmexplorer.text.corpus import Corpus

_known: WeakKeyDictionary[Corpus, str] = WeakKeyDictionary()


def corpus_identity(corpus: Corpus) -> str:
    """A hash of all that a model sees of a corpus: its vocabulary, its conventions and its three parts."""
    if corpus not in _known:
        vocabulary, parts = corpus.vocabulary, (corpus.train, corpus.dev, corpus.test)
        header = repr((vocabulary.conventions.values(), [len(ids) for ids in parts]))
        digest = xxhash.xxh3_64("\n".join([header, *vocabulary.words]).encode(errors="surrogatepass"))
        for ids in parts:
            digest.update(np.ascontiguousarray(ids, "<i4").data)
        _known[corpus] = digest.hexdigest()
    return _known[corpus]
