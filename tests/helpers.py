"""Small corpora, and monitors, for tests."""

import os
import socket
import time
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

from lmexplorer.core.errors import Cancelled
from lmexplorer.core.monitor import Monitor
from lmexplorer.models import registry
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.tokenize import tokenize

TOY = "red fox runs\nblue fox sleeps\nred hen runs\n"
SAM = "I am Sam\nSam I am\nI am Sam\nI do not like green eggs and Sam\n"


class Listener(Monitor):
    """Keeps all that it is told."""

    def __init__(self):
        self.fractions, self.notices, self.published = [], [], []

    def progress(self, fraction, message=""):
        self.fractions.append(fraction)

    def notice(self, message):
        self.notices.append(message)

    def publish(self, partial):
        self.published.append(partial)


class Impatient(Monitor):
    """Cancels at the first report of progress."""

    def progress(self, fraction, message=""):
        raise Cancelled


def corpus_of(string, tokens="spaces", dev=0.0, test=0.0, min_count=1, **conventions):
    text = tokenize(string, Reading(tokens=tokens, sentences="lines"))
    return Corpus.build("test", text, Split(dev, test, min_count), Conventions(**conventions))


def trained(corpus, name, **settings):
    return registry.train(corpus, name, registry.model_type(name).settings_type.parse(settings))


def ids_of(model, string):
    return model.vocabulary.encode(tokenize(string, model.vocabulary.reading))


def random_text(seed, sentences=300, words=40):
    """Sentences from a random chain with Zipfian arcs, so that context is worth something."""
    rng = np.random.default_rng(seed)
    successors = [rng.permutation(words) for _ in range(words)]
    lines = []
    for _ in range(sentences):
        word, line = 0, []
        for _ in range(rng.integers(1, 12)):
            word = successors[word][(rng.zipf(1.6) - 1) % words]
            line.append(f"w{word}")
        lines.append(" ".join(line))
    return "\n".join(lines) + "\n"


def settle(pool, until=None):
    """Poll until the pool has nothing left to do, or `until()` holds."""
    deadline = time.monotonic() + 120
    while not (until() if until else not pool.busy):
        assert time.monotonic() < deadline
        time.sleep(0.005)
        pool.poll()


@contextmanager
def no_downloads():
    """A download that is started by accident, here or in a worker, ends at a closed port of our own."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with patch.dict(os.environ, https_proxy=proxy, no_proxy="127.0.0.1"):
            yield
