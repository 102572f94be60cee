import pytest

import lmexplorer
from lmexplorer.core.files import bundled


@pytest.fixture(scope="package")
def corpus():
    return lmexplorer.load_corpus(bundled("corpora") / "messages.txt", dev=0.1, test=0.1)


@pytest.fixture(scope="package")
def bigram(corpus):
    return lmexplorer.train(corpus, "kneser-ney", order=2)


@pytest.fixture(scope="package")
def unigram(corpus):
    return lmexplorer.train(corpus, "kneser-ney", order=1)


@pytest.fixture
def sam():
    return lmexplorer.train(lmexplorer.corpus_from(["I am Sam", "Sam I am"]), "mle", order=2)
