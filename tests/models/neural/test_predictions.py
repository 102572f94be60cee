"""What a trained neural model answers."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from lmexplorer.core.files import bundled
from lmexplorer.models import registry
from lmexplorer.models.neural import layers, lstm
from lmexplorer.text.text import END, START
from tests.helpers import TOY, corpus_of, ids_of, random_text, trained


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(random_text(0, 2600, 900), dev=0.1)


@pytest.fixture(scope="module", params=["lstm", "feedforward", "transformer"])
def model(request, corpus):
    size = {"width": 16} if request.param == "transformer" else {"size": 16}
    return trained(corpus, request.param, layers=2, epochs=1, **size)


@pytest.fixture(scope="module")
def recurrent(corpus):
    return trained(corpus, "lstm", size=16, epochs=1)


def test_distributions_are_normalised_and_agree_with_running_text(model, corpus):
    ids = corpus.train
    log_probs = model.log_probs(ids)
    edges = [
        lstm.WINDOWS.overlap + k * lstm.WINDOWS.stride + d for k in (0, 1, 2, 64, 65) for d in (-1, 0, 1)
    ]
    for at in [*range(12), *edges, len(ids) - 1, 5, 300]:
        p = model.distribution(ids[:at])
        assert p.sum() == pytest.approx(1, abs=1e-12)
        assert p[START] == 0
        assert np.log2(p[ids[at]]) == pytest.approx(log_probs[at], abs=1e-4)


@pytest.mark.parametrize(
    "length", [0, 1, lstm.WINDOWS.length, lstm.WINDOWS.length + 1, lstm.WINDOWS.length + lstm.WINDOWS.stride]
)
def test_a_score_does_not_depend_on_what_follows(model, corpus, length):
    assert model.log_probs(corpus.dev[:length]) == pytest.approx(
        model.log_probs(corpus.dev)[:length], abs=1e-4
    )


def test_documents_score_side_by_side_as_they_do_alone(model, corpus):
    ends = np.flatnonzero(corpus.train == END) + 1
    starts = np.r_[0, ends[:150], ends[160], ends[160], ends[260:263]]  # also long ones, and an empty one
    ids = corpus.train[: ends[263]]
    alone = np.concatenate([model.log_probs(document) for document in np.split(ids, starts[1:])])
    assert model.document_log_probs(ids, starts) == pytest.approx(alone, abs=1e-4)


def test_the_working_gives_the_probability_at_both_levels(model, corpus):
    context = corpus.dev[:7]
    p = model.distribution(context)
    for word, steps in [(END, 3), (5, 3), (model.softmax.width, 7), (len(p) - 1, 7), (START, 1)]:
        working = model.working(context, word)
        assert (len(working.steps), working.probability) == (steps, pytest.approx(p[word], rel=1e-5))


def test_the_lstm_is_the_textbook_lstm(recurrent, corpus):
    w = recurrent.weights
    h = c = np.zeros(16)
    for token in [END, *corpus.dev[:30]]:
        z = w["embeddings"][token] @ w["layer 1 matrix"] + h @ w["layer 1 recurrent"] + w["layer 1 bias"]
        i, f, o = 1 / (1 + np.exp(-2 * z[:48].reshape(3, 16)))
        c = f * c + i * np.tanh(z[48:])
        h = o * np.tanh(c)
    assert recurrent.hidden(corpus.dev[:30]) == pytest.approx(lstm.GAIN * h, abs=1e-4)


def test_a_keystroke_reads_only_what_changed(recurrent, corpus, monkeypatch):
    steps, original = [], layers.lstm
    monkeypatch.setattr(layers, "lstm", lambda t, n, x, s: steps.append(len(x)) or original(t, n, x, s))
    context = corpus.train[:10_000].copy()
    recurrent.distribution(context[:-1])
    assert sum(steps) <= lstm.WINDOWS.length
    steps.clear()
    recurrent.distribution(context)
    context[-3] += 1
    edited = recurrent.distribution(context)
    assert steps == [1, 3]
    assert edited == pytest.approx(pickle.loads(pickle.dumps(recurrent)).distribution(context), rel=1e-4)


def test_the_feedforward_model_sees_only_its_window_of_the_sentence():
    model = trained(corpus_of(TOY), "feedforward", window=2)

    def after(text):
        return model.distribution(ids_of(model, text)[:-1]).tolist()

    assert after("blue red fox") == after("hen red fox") != after("red blue fox")
    assert after("blue fox\nred") == after("red")


def test_using_a_saved_model_needs_no_compiler(recurrent, corpus, tmp_path):
    mixture = registry.train(corpus, "mixture", sources=[recurrent])
    mixture.save(tmp_path / "m.lmx")
    program = (
        "import sys; from lmexplorer.models.registry import load_model; m = load_model(sys.argv[1]);"
        "ids = m.vocabulary.context('w1 w2'); m.working(ids, 3); m.members[0].working(ids, 3);"
        "print(m.log_probs(ids).sum(), 'numba' in sys.modules)"
    )
    total, compiler = subprocess.check_output([sys.executable, "-c", program, tmp_path / "m.lmx"]).split()
    assert float(total) == pytest.approx(mixture.log_probs(mixture.vocabulary.context("w1 w2")).sum())
    assert compiler == b"False"


@pytest.mark.parametrize("name", ["lstm", "feedforward", "transformer"])
def test_blue_shoes_are_likelier_than_under_the_ngram(name):
    corpus = corpus_of((bundled("corpora") / "colours.txt").read_text("utf-8"))
    neural, ngram = (
        dict(trained(corpus, kind).predict("they like blue", 0)) for kind in (name, "modified-kneser-ney")
    )
    assert neural["shoes"] > 2 * ngram["shoes"]
    assert neural["shoes"] > 2 * neural["runs"]
