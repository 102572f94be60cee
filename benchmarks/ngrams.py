"""Tokenising, building and querying n-grams, beside KenLM and Python's `re`."""

import re
import sys
from collections import defaultdict
from itertools import count

import lmexplorer
from benchmarks.exact import spaced
from benchmarks.measure import LMEXPLORER, brief, need_module, need_program, race, run, seconds, timed
from lmexplorer.text.options import Reading
from lmexplorer.text.tokenize import tokenize

FIVE_GRAM = ("--model", "modified-kneser-ney", "--order", 5, "--tokens", "spaces", "--min-count", 1)


def lmplz(data, text):
    need_program("lmplz")
    arpa = data.scratch / "kenlm.arpa"
    return run("lmplz", "-o", 5, "-S", "1G", "-T", data.scratch, stdin=text, stdout=arpa), arpa


def kenlm_build(data, text):
    peak, arpa = lmplz(data, text)
    return max(peak, run("build_binary", arpa, data.scratch / "kenlm.binary"))


def train(text, out, *options):
    out.unlink(missing_ok=True)
    return run(*LMEXPLORER, "train", text, *options, "--out", out)


def _building(data, name, text, repeats):
    ours, theirs, saved = [], [], data.scratch / "five.lmx"
    yield race(
        f"{name} to a saved 5-gram, whole process",
        "lmplz, build_binary",
        lambda: ours.append(train(text, saved, *FIVE_GRAM)),
        lambda: theirs.append(kenlm_build(data, text)),
        repeats,
    )
    yield "The same, peak memory", f"{max(ours) / 1e9:.2f} GB", f"{max(theirs) / 1e9:.2f} GB"
    yield (
        "Opening that model and predicting",
        brief(seconds(lambda: lmexplorer.load_model(saved).predict("of"))),
    )


def build_treebank(data):
    yield from _building(data, "Treebank", data.treebank("train", for_kenlm=True), data.repeats)


def build_novels(data):
    yield from _building(data, "Novels", data.novels(tokenised=True), min(data.repeats, 2))


def arpa(data):
    text, out = data.treebank("train", for_kenlm=True), data.scratch / "ours.arpa"
    work = "Treebank to an ARPA 5-gram, whole process"
    yield race(work, "lmplz", lambda: train(text, out, *FIVE_GRAM), lambda: lmplz(data, text), data.repeats)


def arpa_reading(data):
    need_module("kenlm")
    import kenlm

    _, path = lmplz(data, data.treebank("train", for_kenlm=True))
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    ours, theirs = lambda: lmexplorer.load_model(path), lambda: kenlm.Model(str(path), config)
    yield race("Reading that ARPA file", "kenlm", ours, theirs, data.repeats)


def queries(data):
    need_module("kenlm")
    import kenlm

    training = data.treebank("train", for_kenlm=True)
    kenlm_build(data, training)
    theirs = kenlm.Model(str(data.scratch / "kenlm.binary"))
    ours = lmexplorer.train(spaced(training), "modified-kneser-ney", order=5)
    held_out = "".join(data.treebank(part, for_kenlm=True).read_text("utf-8") for part in ("valid", "test"))
    for name, string in (
        ("a million tokens of held-out text", held_out * 7),
        ("a million tokens of training text", training.read_text("utf-8")),
        ("the 82,430 tokens of the test text", data.treebank("test", for_kenlm=True).read_text("utf-8")),
    ):
        yield race(
            f"Scoring {name} from a string",
            "kenlm",
            lambda text=string: ours.score(ours.vocabulary.encode(tokenize(text, ours.vocabulary.reading))),
            lambda text=string: sum(map(theirs.score, text.splitlines())),
            data.repeats,
        )

    contexts = [" ".join(line.split()[:6]) for line in held_out.splitlines()[:50]]

    def our_distributions():
        for context in contexts:
            ours.distribution(ours.vocabulary.context(context))

    def their_distributions():
        for context in contexts:
            state, after = kenlm.State(), kenlm.State()
            theirs.BeginSentenceWrite(state)
            for word in context.split():
                theirs.BaseScore(state, word, after)
                state, after = after, state
            [theirs.BaseScore(state, word, after) for word in ours.vocabulary.words]

    def each(work):
        return seconds(work) / len(contexts)

    yield race("One whole distribution", "kenlm", our_distributions, their_distributions, data.repeats, each)

    def our_top_five():
        for context in contexts:
            ours.predict(context, top=5)

    yield race("The top five words", "kenlm", our_top_five, their_distributions, data.repeats, each)


def tokenising(data):
    text = data.novels().read_text("utf-8")

    def with_re():
        index, words = defaultdict(count().__next__), re.compile(r"\w+(?:'\w+)*|[^\w\s]")
        sentences = re.split(r"(?<=[.!?])\s+|\n\n", text.lower())
        return [list(map(index.__getitem__, words.findall(sentence))) for sentence in sentences]

    work = "Raw novels to sentences of ids"
    yield race(work, "re", lambda: tokenize(text, Reading()), with_re, min(data.repeats, 3))


def opening(data):
    code = "import sys, lmexplorer; lmexplorer.load_corpus(sys.argv[1], dev=0.1, test=0.1)"
    peak, taken = timed(run, sys.executable, "-c", code, data.novels())
    yield "Raw novels to a split corpus, whole process", brief(taken), f"{peak / 1e9:.2f} GB at the peak"


ALL = (build_treebank, build_novels, arpa, arpa_reading, queries, tokenising, opening)
