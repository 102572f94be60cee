"""Any model on any text, on one scale."""

import math
import pickle
from functools import cache

import numpy as np
import pytest

import lmexplorer
from lmexplorer.core.errors import UserError
from lmexplorer.models import registry
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize, tokenize_documents
from tests.helpers import SAM, corpus_of, trained

NAMES = [name for name in registry.MODELS if registry.model_type(name).normalised]
GERMAN = "Der kleine Hund schläft unter dem großen Tisch. Später läuft er zurück in den Garten."


def story(seed, sentences):
    """English-like sentences, whose nouns have a long tail."""
    rng = np.random.default_rng(seed)
    nouns = [
        "".join(parts)
        for parts in np.random.default_rng(0).choice(["ba", "ri", "ton", "mel", "su"], (300, 4))
    ]

    def noun():
        return nouns[int(rng.zipf(1.3)) % len(nouns)]

    def sentence():
        who, verb = rng.choice(["Ann", "The man", "A child"]), rng.choice(["saw", "took", "found", "lost"])
        return f"{who} {verb} the {noun()}, and then a {noun()}."

    return "\n".join(sentence() for _ in range(sentences))


def random_letters(seed, lines):
    """Every string of words is as likely as any other of its length, but for the breaks: 2 bits a letter."""
    rng = np.random.default_rng(seed)
    return "\n".join(" ".join("".join(rng.choice(list("abAB"), 4)) for _ in range(8)) for _ in range(lines))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("tokens", "min_count"), [("words", 2), ("words", 1000), ("characters", 1), ("subwords", 1)]
)
def test_no_model_gets_below_the_entropy_of_random_letters(name, tokens, min_count):
    corpus = corpus_of(random_letters(0, 40), tokens=tokens, dev=0.1, min_count=min_count)
    assert trained(corpus, name).score(random_letters(1, 30)).bits_per_character >= 2 * 4 / 5


@pytest.mark.parametrize("name", NAMES)
def test_raising_the_minimum_count_buys_nothing(name):
    few, more, all_unknown = (
        trained(corpus_of(story(0, 200), tokens="words", dev=0.1, min_count=count), name).score(story(1, 60))
        for count in (2, 30, 1000)
    )
    assert all_unknown.perplexity < few.perplexity
    if math.isfinite(few.perplexity):
        assert few.bits_per_character < all_unknown.bits_per_character
        # Add-one predicts rarer words so badly that spelling them out really is the shorter code.
        assert few.bits_per_character < more.bits_per_character or name == "add-lambda"


@cache
def story_model(name="kneser-ney", sentences=200, **settings):
    return trained(corpus_of(story(0, sentences), tokens="words", dev=0.1, min_count=2), name, **settings)


def test_a_foreign_language_is_harder_than_a_like_text():
    assert (
        story_model().score(GERMAN).bits_per_character
        > 3 * story_model().score(story(1, 5)).bits_per_character
    )


def test_the_larger_training_text_wins():
    small, large = (story_model(sentences=size).score(story(1, 100)) for size in (20, 1000))
    assert small.perplexity < large.perplexity
    assert large.bits_per_character < small.bits_per_character


def test_a_model_reads_another_corpus_in_its_own_way():
    model = story_model()
    for reading in (Reading(case="keep"), Reading(tokens="characters"), Reading()):
        other = Corpus.build("other", tokenize(story(2, 60), reading), Split(dev=0.3))
        as_strings = model.score("\n".join(other.parts["dev"].written))
        assert model.score(other.dev) == as_strings
        assert model.score(other.dev).code_length == as_strings.code_length


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (corpus_of(SAM).dev, "dev=0.1"),
        (" \n", "no words"),
        ([], "no words"),
        (3, "must be a string"),
        (["a", None], "must be a string"),
    ],
)
def test_what_cannot_be_scored_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        story_model().score(text)


def test_bits_are_the_textbooks_sum():
    score = trained(corpus_of(SAM), "mle", order=2).score("I am Sam")
    assert score.bits == -score.log_probability == pytest.approx(-math.log2(3 / 4 * 3 / 4 * 2 / 3 * 3 / 4))
    assert score.characters == 9
    assert score.bits_per_character == pytest.approx(score.bits / 9, abs=0.001)


@pytest.mark.parametrize("tokens", ["words", "characters"])
def test_an_unknown_word_is_marked_and_pays_for_its_spelling(tokens):
    model = trained(corpus_of(story(0, 200), tokens=tokens, min_count=2), "kneser-ney")
    score = model.score(["Ann took the  child.", "Ann took the “jazz”."])
    words = list(score.detail.words())
    assert [word.word for word in words[5:]] == ["Ann", "took", "the", "“jazz”.", "</s>"]
    assert [word.unknown for word in words] == [False] * 8 + [True, False]
    assert words[8].bits > words[8].spelling_bits > 10 and words[8].bits > words[3].bits
    assert sum(word.bits for word in words) == pytest.approx(score.bits)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("lstm", {}),
        ("mixture", {}),
        ("mixture", {"cache": "words"}),
        ("maxent", {"recent": True}),
        ("kneser-ney", {}),
    ],
)
def test_each_document_is_scored_from_a_fresh_state(name, settings):
    model = story_model(name, **settings)
    rows = [
        "Ann saw the “child”.",
        story(3, 40),
        "Ann saw the man. A child lost it.",
        "",
        "Ann saw the “child”.",
    ]
    together = model.score(tokenize_documents([Document("", row) for row in rows], model.vocabulary.reading))
    apart = [model.score(row).detail for row in rows if row]
    assert together.detail.token_bits == pytest.approx(
        np.concatenate([s.token_bits for s in apart]), abs=1e-4
    )
    totals = np.concatenate([each.sentence_codes.total for each in apart])
    assert together.detail.sentence_codes.total == pytest.approx(totals, abs=1e-3)


@pytest.mark.parametrize("name", ["lstm", "mixture"])
def test_the_curve_ends_at_the_score_of_a_dev_text_of_many_documents(name):
    documents = [Document("", story(seed, 3)) for seed in range(40)]
    corpus = Corpus.build("rows", tokenize_documents(documents, Reading()), Split(dev=0.2, min_count=2))
    model = trained(corpus, name)
    [kept] = [point for point in model.training.curve if point.kept]
    assert kept.dev == pytest.approx(model.score(corpus.dev).perplexity, rel=1e-5)


def test_a_saved_model_and_its_arpa_file_have_bits_per_character(tmp_path):
    from lmexplorer.models.ngram.arpa_writer import write_arpa

    model, text = story_model(), story(1, 30)
    model.save(tmp_path / "m.lmx")
    write_arpa(model, tmp_path / "m.arpa")
    saved, listed = (lmexplorer.load_model(tmp_path / name).score(text) for name in ("m.lmx", "m.arpa"))
    assert saved.code_length == model.score(text).code_length
    assert listed.bits_per_character == pytest.approx(saved.bits_per_character, rel=0.1)


def test_a_score_travels_without_its_text():
    score = story_model().score(story(1, 200))
    with pytest.raises(UserError, match="without its text"):
        _ = pickle.loads(pickle.dumps(score)).bits_per_character
    figure, sent = score.bits_per_character, pickle.dumps(score)
    assert pickle.loads(sent).bits_per_character == figure and len(sent) < 1000


def test_models_of_one_vocabulary_share_the_work_on_capitals_and_spaces():
    lines, text = ["We saw Rome.", "So Rome saw us."] * 2, "We saw Rome , and rome."

    def capitals(lines, name, text=text):
        model = lmexplorer.train(lmexplorer.corpus_from(lines), name)
        return model.score(text).detail.sentence_codes.capitals

    first = capitals(lines, "witten-bell")
    assert capitals(lines, "kneser-ney") is first
    assert capitals([line.lower() for line in lines], "witten-bell") != first
    assert capitals(lines, "witten-bell", text.upper()) != first
