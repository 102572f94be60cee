"""Maxent and neural models: test perplexity, and time beside KenLM's and PyTorch's."""

import json
import subprocess
from functools import cache
from pathlib import Path

import lmexplorer
from benchmarks.measure import LMEXPLORER, brief, peer_python, race, run, seconds
from benchmarks.ngrams import kenlm_build, train
from lmexplorer.project.corpora.opening import usual_split
from lmexplorer.text import catalogue
from lmexplorer.text.loading import Source, load_corpus

_RICHEST = ("skip_grams", "history_classes", "word_classes", "spelling", "recent", "unknown", "log_count")
_TIMED_BATCHES = 300


@cache
def _pytorch_epoch(text: Path) -> float:
    script = Path(__file__).with_name("pytorch_lstm.py")
    return float(subprocess.check_output([peer_python("torch"), script, text, str(_TIMED_BATCHES)]))


def _trainer(data, model, *settings):
    options = ["--model", model, "--tokens", "spaces", "--min-count", 1, "--dev", data.treebank("valid")]
    options += [part for setting in settings for part in ("--set", setting)]
    text = data.treebank("train")
    return lambda: train(text, data.scratch / "trained.lmx", *options)


def _test_perplexity(data) -> str:
    scores = data.scratch / "scores.json"
    run(*LMEXPLORER, "eval", data.scratch / "trained.lmx", data.treebank("test"), "--json", stdout=scores)
    return f"{json.loads(scores.read_text('utf-8'))['perplexity']:.1f}"


def _in_epochs(data, name, model, *settings, epochs=1):
    peer = epochs * _pytorch_epoch(data.treebank("train"))
    ours = seconds(_trainer(data, model, *settings))
    work = f"{name}, to treebank perplexity {_test_perplexity(data)}"
    yield (
        work,
        brief(ours),
        f"PyTorch, {epochs} epoch{'s' * (epochs > 1)}: {brief(peer)}",
        f"{peer / ours:.2f}×",
    )


def maxent(data):
    text = data.treebank("train", for_kenlm=True)
    row = race(
        "", "lmplz, build_binary", _trainer(data, "maxent"), lambda: kenlm_build(data, text), data.repeats
    )
    yield f"Maxent trigram, to treebank perplexity {_test_perplexity(data)}", *row[1:]


def maxent_richest(data):
    yield from _in_epochs(
        data, "Maxent, every feature", "maxent", *(f"{name}=on" for name in _RICHEST), epochs=2
    )


def feedforward(data):
    yield from _in_epochs(data, "Feed-forward", "feedforward", epochs=2)


def lstm_quick(data):
    yield from _in_epochs(data, "LSTM, quick", "lstm", "preset=quick", epochs=4)


def lstm(data):
    yield from _in_epochs(data, "LSTM, standard", "lstm")


def lstm_thorough(data):
    yield from _in_epochs(data, "LSTM, thorough", "lstm", "preset=thorough", epochs=5)


def mixture(data):
    yield from _in_epochs(data, "Mixture", "mixture", epochs=5)


def other_texts(data):
    """The defaults, on texts that they were not tuned on."""
    book, split = data.file("books/pg1661-sherlock-holmes.latin1.txt"), usual_split(1000).values()
    for name, corpus, order, figure in (
        ("State of the Union, test perplexity", load_corpus(Source(key=catalogue.FIRST)), 3, "perplexity"),
        ("One novel, test perplexity", lmexplorer.load_corpus(book, **split), 3, "perplexity"),
        (
            "One novel, bits a character",
            lmexplorer.load_corpus(book, tokens="characters", **split),
            7,
            "bits_per_token",
        ),
    ):
        models = (
            lmexplorer.train(corpus, "lstm"),
            lmexplorer.train(corpus, "modified-kneser-ney", order=order),
        )
        neural, counted = (getattr(model.score(corpus.test), figure) for model in models)
        ours = f"LSTM: {neural:.4g}, in {brief(models[0].training.seconds)}"
        yield name, ours, f"our modified Kneser-Ney, order {order}: {counted:.4g}"


ALL = (maxent, maxent_richest, feedforward, lstm_quick, lstm, lstm_thorough, mixture, other_texts)
