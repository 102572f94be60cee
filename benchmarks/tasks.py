"""Typing and the labs on public data, beside their peers."""

import random
from ctypes.util import find_library

import lmexplorer
from benchmarks.measure import Skipped, brief, need_module, need_program, timed
from benchmarks.presage import presage_savings
from lmexplorer.text.loading import Source
from lmexplorer.topics.keyboard.simulator import SimulationSettings, simulate
from lmexplorer.topics.labs.classifying import lab as classifying
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings
from lmexplorer.topics.labs.tagging import lab as tagging
from lmexplorer.topics.labs.tagging.reading import read_tagged
from lmexplorer.topics.labs.tagging.training import fit
from lmexplorer.topics.labs.transliteration.lab import errors
from lmexplorer.topics.labs.transliteration.model import Transliterator
from lmexplorer.topics.labs.transliteration.pairs import read_pairs

_SUGGESTIONS = 5


def _listed(figures):
    return ", ".join(f"{name} {share:.1%}" for name, share in figures.items())


def _savings(train, text, model="modified-kneser-ney"):
    return simulate(
        lmexplorer.train(lmexplorer.load_corpus(train), model), text, SimulationSettings(_SUGGESTIONS)
    )


def keystrokes(data):
    text = data.file("typing/test.txt").read_text("utf-8").strip()
    for model in ("modified-kneser-ney", "mixture"):
        saved = _savings(data.file("typing/train.txt"), text, model)
        yield f"Keystrokes saved, {model}", f"{saved.savings:.2%} (ceiling {saved.ceiling:.1%})"


def presage(data):
    """On the same novel, and on a text unlike it, reduced to the same small letters."""
    need_program("text2ngram")
    if not find_library("presage"):
        raise Skipped("libpresage is not installed")
    other = lmexplorer.load_corpus(data.file("nltk/inaugural.zip")).text.sentences(10**6)[-200:]
    lines = (" ".join(word for word in sentence if word.isascii() and word.isalpha()) for sentence in other)
    train = data.file("typing/train.txt")
    for name, text in (
        ("the same novel", data.file("typing/test.txt").read_text("utf-8").strip()),
        ("inaugural addresses", "\n".join(filter(None, lines))),
    ):
        theirs = presage_savings(train, text, _SUGGESTIONS)
        yield f"Keystrokes saved on {name}", f"{_savings(train, text).savings:.2%}", f"Presage: {theirs:.2%}"


def transliteration(data):
    train, dev = (
        read_pairs(data.file(f"dakshina-hi/hi.translit.sampled.{part}.tsv")) for part in ("train", "dev")
    )
    model, training = timed(Transliterator.fit, train)
    found, spelling = timed(errors, model, dev)
    ours = f"{_listed(found)}; {brief(training)} to train, {brief(spelling / len(dev))} a word"
    yield "Dakshina Hindi dev", ours, "Roark et al. (2020): 14.7%, 53.1%"


def parts_of_speech(data):
    need_module("nltk")
    from nltk.tag import PerceptronTagger

    train, test = (read_tagged(data.file(f"ud-ewt/en_ewt-ud-{part}.conllu.gz")) for part in ("train", "test"))
    taught, tested = ([list(zip(*each, strict=True)) for each in part] for part in (train, test))
    random.seed(0)
    perceptron = PerceptronTagger(load=False)
    _, theirs = timed(perceptron.train, taught)
    _, ours = timed(fit, train, ["Maxent"])
    yield (
        "Training the maxent tagger",
        brief(ours),
        f"NLTK's perceptron: {brief(theirs)}",
        f"{theirs / ours:.2f}×",
    )
    scores = tagging.evaluate(fit(train), test).scores
    accuracies = _listed({name: score["Accuracy"] for name, score in scores.items()})
    yield "UD-EWT test accuracy", accuracies, f"NLTK's perceptron: {perceptron.accuracy(tested):.1%}"


def entities(data):
    archive = data.file("nltk/conll2002.zip")
    train, test = (read_tagged(archive, only=f"conll2002/esp.{part}") for part in ("train", "testb"))
    scores = tagging.evaluate(fit(train), test).scores
    yield (
        "CoNLL-2002 Spanish entity F1",
        _listed({name: score["Entity F1"] for name, score in scores.items()}),
    )


def earnings(data):
    need_module("sklearn")
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import f1_score
    from sklearn.pipeline import make_pipeline

    source, settings = (
        Source.of(data.file("nltk/reuters.zip")),
        ClassifyingSettings(target="earn"),
    )
    scores = classifying.train(source, settings).report.evaluation.scores
    division, _ = classifying.read_division(source, settings)
    train, test = division.training, division.held_out
    peer = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=1000))
    peer.fit([each.text for each in train], [each.label for each in train])
    theirs = f1_score(
        [each.label for each in test], peer.predict([each.text for each in test]), pos_label="earn"
    )
    yield (
        "Reuters “earn” F1",
        _listed({name: score["F1"] for name, score in scores.items()}),
        f"scikit-learn: {theirs:.1%}",
    )


def authors(data):
    need_module("sklearn")
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    books = ("pg1342-pride-and-prejudice.txt", "pg1661-sherlock-holmes.latin1.txt")
    source = Source.of(*(data.file(f"books/{book}") for book in books))
    division, _ = classifying.read_division(source, ClassifyingSettings())
    trained, time = timed(classifying.train, source, ClassifyingSettings())
    train, test = division.training, division.held_out
    peer = make_pipeline(CountVectorizer(), MultinomialNB())
    peer.fit([each.text for each in train], [each.label for each in train])
    theirs = peer.score([each.text for each in test], [each.label for each in test])
    ours = _listed({name: score["Accuracy"] for name, score in trained.report.evaluation.scores.items()})
    yield (
        "Austen or Doyle, 100 words: accuracy",
        f"{ours}; {brief(time)} from the files, with both error curves",
        f"scikit-learn's naive Bayes: {theirs:.1%}",
    )


ALL = (keystrokes, presage, transliteration, parts_of_speech, entities, earnings, authors)
