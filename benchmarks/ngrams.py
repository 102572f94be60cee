"""Tokenising, building and querying n-grams, beside KenLM and Python's `re`."""

import re
import sys
from collections import defaultdict
from itertools import count, cycle, islice
from statistics import median

import lmexplorer
from benchmarks.exact import spaced
from benchmarks.measure import LMEXPLORER, brief, need_module, need_program, race, run, seconds, timed
from lmexplorer.text.options import Reading
from lmexplorer.text.tokenize import tokenize
from lmexplorer.topics.markov import stationary
from lmexplorer.topics.smoothing.methods import AdjustableModel

FIVE_GRAM = ("--model", "modified-kneser-ney", "--order", 5, "--tokens", "spaces", "--min-count", 1)
_CONTEXTS = 50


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


def _both_five_grams(data):
    """The paths of our treebank 5-gram and of KenLM's."""
    need_module("kenlm")
    training, ours = data.treebank("train", for_kenlm=True), data.scratch / "queried.lmx"
    if not ours.exists():
        kenlm_build(data, training)
        (data.scratch / "kenlm.binary").rename(data.scratch / "queried.binary")
        lmexplorer.train(spaced(training), "modified-kneser-ney", order=5).save(ours)
    return ours, str(data.scratch / "queried.binary")


def scoring(data):
    files = _both_five_grams(data)
    train, valid, test = (
        data.treebank(part, for_kenlm=True).read_text("utf-8") for part in ("train", "valid", "test")
    )
    for work, text, with_opening in (
        ("Scoring the 82,430 tokens of the test text, with a model just opened", test, False),
        ("The same, with the opening", test, True),
        ("Scoring a million tokens: the dev and test texts seven times", (valid + test) * 7, False),
        ("Scoring a million tokens: the training text", train, False),
    ):
        yield _scoring_race(work, files, text, with_opening, 3 * data.repeats)


def scoring_novels(data):
    """A large model, and a held-out text in which nothing is repeated on purpose."""
    need_module("kenlm")
    lines = data.novels(tokenised=True).read_text("utf-8").splitlines(keepends=True)
    cut, training = len(lines) * 94 // 100, data.scratch / "most-novels.txt"
    training.write_text("".join(lines[:cut]), "utf-8")
    kenlm_build(data, training)
    files = data.scratch / "novels.lmx", data.scratch / "kenlm.binary"
    train(training, files[0], *FIVE_GRAM)
    for held_out in (lines[cut : cut + 4000], lines[cut:]):
        text = "".join(held_out)
        work = f"Scoring {len(text.split()) + len(held_out):,} held-out tokens of the novels"
        yield _scoring_race(work, files, text, False, data.repeats)
    yield _scoring_race("The same, with the opening", files, text, True, data.repeats)


def _scoring_race(work, files, text, with_opening, repeats):
    """Each side opens its model afresh, so nothing is left over from the turn before."""
    import kenlm

    def timer(side):
        open_model, score = side
        model, opening = timed(open_model)
        return seconds(lambda: score(model)) + (opening if with_opening else 0)

    ours = lambda: lmexplorer.load_model(files[0]), lambda model: model.score(text)
    theirs = lambda: kenlm.Model(str(files[1])), lambda model: sum(map(model.score, text.splitlines()))
    return race(work, "kenlm", ours, theirs, repeats, timer)


def predicting(data):
    our_file, their_file = _both_five_grams(data)
    import kenlm

    ours, theirs = lmexplorer.load_model(our_file), kenlm.Model(their_file)
    lines = data.treebank("test", for_kenlm=True).read_text("utf-8").splitlines()
    contexts = [" ".join(line.split()[:6]) for line in lines]
    same, unused = contexts[:_CONTEXTS], cycle(contexts[_CONTEXTS:])

    def their_distributions():
        for context in same:
            state, after = kenlm.State(), kenlm.State()
            theirs.BeginSentenceWrite(state)
            for word in context.split():
                theirs.BaseScore(state, word, after)
                state, after = after, state
            [theirs.BaseScore(state, word, after) for word in ours.vocabulary.words]

    def whole_distributions():
        for context in same:
            ours.distribution(ours.vocabulary.context(context))

    def top_five(contexts):
        for context in islice(contexts, _CONTEXTS):
            ours.predict(context, top=5)

    for work, our_side in (
        ("One whole distribution", whole_distributions),
        ("The top five words", lambda: top_five(same)),
        ("The same, for a context not asked about before", lambda: top_five(unused)),
    ):
        yield race(work, "kenlm", our_side, their_distributions, 3 * data.repeats, _for_one_context)


def _for_one_context(work):
    return seconds(work) / _CONTEXTS


def long_run(data):
    model = lmexplorer.train(lmexplorer.load_corpus(data.novels()), "modified-kneser-ney", order=5)
    run, taken = timed(stationary.long_run, model)
    yield "Long run of the novels' 5-gram", brief(taken), f"{run.states:,} states"


def slider_arithmetic(data):
    """What a slider's step works out. `large_slider` times it in the window, with the painting."""
    corpus = lmexplorer.load_corpus(data.novels(), dev=0.1, test=0.1)
    model = lmexplorer.train(corpus, "modified-kneser-ney")
    adjustable = AdjustableModel(model, model.score(corpus.dev))

    def step(discount):
        adjustable.dev_of(adjustable.adjusted({"discounts": (discount, 1, 1.5)}), corpus)

    steps = [timed(step, i / 50)[1] for i in range(1, 41)]
    yield (
        f"New discounts for a trigram, and its perplexity on {len(corpus.dev):,} tokens",
        brief(median(steps)),
    )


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


ALL = (
    build_treebank,
    build_novels,
    arpa,
    arpa_reading,
    scoring,
    scoring_novels,
    predicting,
    long_run,
    slider_arithmetic,
    tokenising,
    opening,
)
