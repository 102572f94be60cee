"""The transformer that is trained here: beside nanoGPT's recipe on characters, and Kneser-Ney on words."""

import json
from functools import cache
from pathlib import Path

import lmexplorer
from benchmarks.measure import LMEXPLORER, brief, peer_python, run, seconds
from benchmarks.ngrams import train
from lmexplorer.text import catalogue
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.text.options import Reading

_AS_WRITTEN = ("--tokens", "characters", "--case", "keep", "--sentences", "lines")


@cache
def _nanogpt(text: Path, test: Path, scratch: Path) -> tuple[float, float]:
    """Its bits a character, and the seconds of its whole process."""
    command = (peer_python("torch"), Path(__file__).with_name("pytorch_gpt.py"), text, test)
    time = seconds(lambda: run(*command, stdout=scratch / "bits.txt"))
    return float((scratch / "bits.txt").read_text("utf-8")), time


def _shakespeare(data, preset):
    """dev.txt is the test text, which our training never sees: it holds out a tenth of train.txt."""
    text, test = data.file("shakespeare/train.txt"), data.file("shakespeare/dev.txt")
    peer_bits, peer_time = _nanogpt(text, test, data.scratch)
    model, scores = data.scratch / "transformer.lmx", data.scratch / "scores.json"
    options = (*_AS_WRITTEN, "--model", "transformer", "--set")
    train(test, model, *options, "epochs=0.01")  # Numba compiles once after installing
    time = seconds(lambda: train(text, model, *options, f"preset={preset}"))
    run(*LMEXPLORER, "eval", model, test, "--json", stdout=scores)
    bits = json.loads(scores.read_text("utf-8"))["bits_per_character"]
    yield (
        f"Transformer, {preset}, on Shakespeare, whole process",
        f"{bits:.3f} bits a character in {brief(time)}",
        f"nanoGPT's CPU recipe: {peer_bits:.3f} in {brief(peer_time)}",
        f"{peer_time / time:.2f}×",
    )


def transformer_quick(data):
    yield from _shakespeare(data, "quick")


def transformer_standard(data):
    yield from _shakespeare(data, "standard")


def transformer_thorough(data):
    yield from _shakespeare(data, "thorough")


def _beside_kneser_ney(name, corpus):
    ours = lmexplorer.train(corpus, "transformer")
    counted = lmexplorer.train(corpus, "modified-kneser-ney", order=5)
    yield (
        f"Transformer, {name}, test perplexity",
        f"{ours.score(corpus.test).perplexity:.1f}, in {brief(ours.training.seconds)}",
        f"our modified Kneser-Ney 5-gram: {counted.score(corpus.test).perplexity:.1f}",
    )


def _treebank(data, **options):
    parts = {"dev_file": data.treebank("valid"), "test_file": data.treebank("test")}
    return lmexplorer.load_corpus(data.treebank("train"), **parts, **options)


def transformer_treebank(data):
    yield from _beside_kneser_ney("treebank", _treebank(data, tokens="spaces", min_count=1))


def transformer_treebank_subwords(data):
    yield from _beside_kneser_ney(
        "treebank in subwords", _treebank(data, tokens="subwords", sentences="lines")
    )


def transformer_first_corpus(data):
    yield from _beside_kneser_ney("State of the Union", load_corpus(Source(key=catalogue.FIRST)))


def transformer_first_corpus_subwords(data):
    corpus = load_corpus(Source(key=catalogue.FIRST), Reading(tokens="subwords"))
    yield from _beside_kneser_ney("State of the Union in subwords", corpus)


ALL = (
    transformer_quick,
    transformer_standard,
    transformer_thorough,
    transformer_treebank,
    transformer_treebank_subwords,
    transformer_first_corpus,
    transformer_first_corpus_subwords,
)
