from collections import Counter

import numpy as np
import pytest

import lmexplorer
from lmexplorer import UserError, counts_from, train
from lmexplorer.topics.smoothing.methods import smoothers
from tests.helpers import corpus_of

PART = """\
       total  red  fox  runs
red    40     0    12   1
fox    25     2    0    9
runs   10     3    0    0
"""
METHODS = {name: {} for name in ["mle", *smoothers()]}


def p(model, context, word):
    return dict(model.predict(context, top=0))[word]


@pytest.mark.parametrize(("start", "end"), [(True, True), (False, True), (True, False)])
@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize("method", METHODS)
def test_a_whole_table_gives_what_its_text_gives(method, order, start, end):
    random = np.random.default_rng(order)
    odds = 1 / np.arange(1, 13)
    lines = [
        random.choice(list("abcdefghijkl"), random.integers(3, 7), p=odds / odds.sum()) for _ in range(40)
    ]
    corpus = corpus_of("\n".join(map(" ".join, lines)), start=start, end=end)
    counts = Counter()
    for line in lines:
        words = ["<s>"] * start + line.tolist() + ["</s>"] * end
        for n in range(2, order + 1):
            counts.update(zip(*(words[i:] for i in range(n)), strict=False))
    if not end:  # a bigram that ends a sentence has no row, and would look like one with a rest
        counts = Counter({ngram: count for ngram, count in counts.items() if len(ngram) == order})
    settings = {"order": order} | ({"weights": [0.3] * (order + 1)} if method == "interpolation" else {})
    ours = train(counts_from(counts, corpus.vocabulary.size), method, **settings)
    theirs = train(corpus, method, **settings)
    for context in ("a", "b a", "l l", "a k", "zebra"):
        expected = dict(theirs.predict(context, top=0))
        assert dict(ours.predict(context, top=0)) == pytest.approx(expected, abs=1e-12)


def test_totals_beyond_the_listed_counts():
    table = counts_from(PART, vocabulary_size=60, total_tokens=500)
    assert p(train(table, "mle"), "red", "fox") == 12 / 40
    assert p(train(table, "mle"), "red", "<unk>") == pytest.approx(27 / 40)
    add_one = train(table, "add-lambda")
    assert p(add_one, "Red", "fox") == 13 / 100
    assert p(add_one, "red", "<unk>") == pytest.approx((27 + 57) / 100)
    mixed = train(table, "interpolation", weights=[0.5, 0.25, 0.25])
    assert p(mixed, "red", "fox") == pytest.approx(0.5 * 12 / 40 + 0.25 * 25 / 500 + 0.25 / 60)
    assert p(train(table, "stupid-backoff"), "runs", "fox") == pytest.approx(0.4 * 25 / 500)
    for model in (add_one, mixed):
        for context in ("", "fox", "zebra"):
            ids = model.vocabulary.context(context)
            distribution = model.distribution(ids)
            assert distribution.sum() == pytest.approx(1)
            worked = [model.working(ids, word).probability for word in range(len(distribution))]
            assert worked == pytest.approx(distribution)


def test_the_first_word_is_given_and_no_end_is_scored():
    score = train(counts_from(PART), "mle").score(["red fox runs", "runs red"])
    assert score.tokens == 3
    assert 2**-score.bits == pytest.approx(12 / 40 * 9 / 25 * 3 / 10)


def test_a_working_says_what_is_unknown():
    model = train(counts_from({"red": 9, "fox": 4, "red fox": 3, "red hen": 1}, 20), "add-lambda")
    assert "does not say what comes after “hen”" in str(model.explain("hen", "red"))
    assert "does not list “fox red”" in str(model.explain("fox", "red"))
    assert p(model, "hen", "red") == 1 / 20


def test_a_part_of_a_trigram_table():
    table = counts_from({"the red": 8, "the red fox": 2, "the red hen": 1}, 12)
    assert p(train(table, "mle"), "the red", "fox") == 2 / 8
    assert p(train(table, "add-lambda"), "the red", "fox") == 3 / 20
    assert p(train(table, "mle"), "red", "fox") == 1 / 12  # and not 2/3, as if no other word came before
    with pytest.raises(UserError, match="the count of “red fox”"):
        train(table, "stupid-backoff")


@pytest.mark.parametrize(
    ("method", "settings", "size", "lacking"),
    [
        ("add-lambda", {}, None, "needs V"),
        ("add-lambda", {"lambda": "auto"}, 60, "set its lambda"),
        ("add-lambda", {"order": 3}, 60, "3-gram counts"),
        ("add-lambda", {"bits": 4}, 60, "quantised"),
        ("interpolation", {"weights": [0.5, 0.5]}, 60, "needs N"),
        ("witten-bell", {}, 60, "how many different words follow"),
        ("katz", {}, 60, "seen once, twice"),
        ("kneser-ney", {}, 60, "follow and precede"),
        ("maxent", {}, 60, "needs a text"),
    ],
)
def test_a_method_says_what_it_lacks(method, settings, size, lacking):
    with pytest.raises(UserError, match=lacking):
        train(counts_from(PART, size), method, **settings)


def test_it_is_saved_and_drawn(tmp_path):
    train(counts_from(PART, 60), "add-lambda", lambda_=2).save(tmp_path / "a.lmx")
    model = lmexplorer.load_model(tmp_path / "a.lmx")
    assert 2 ** -model.score("red fox").bits == pytest.approx(14 / 160)
    raw, effective = lmexplorer.plot.count_table(model).figures
    assert (raw.rows, raw.values[0, 1]) == (["red", "fox", "runs"], 12)
    assert effective.values[0, 1] == pytest.approx(14 / 160 * 40)


@pytest.mark.parametrize(("first", "second"), [("The", "the"), ("U.S.-made", "a,b"), ("猫", "1,5")])
def test_words_stay_as_the_table_has_them(first, second):
    model = train(counts_from({(first, second): 3, (first, first): 1}), "mle")
    assert 2 ** -model.score(f"{first} {second}").bits == pytest.approx(3 / 4)


def test_a_first_word_that_is_given_is_paid_for_in_bits_per_character():
    model = train(counts_from(PART), "mle", order=2)
    score = model.score("red fox runs")
    assert score.bits == pytest.approx(-np.log2(12 / 40 * 9 / 25))
    assert score.code_length.tokens == pytest.approx(score.bits) and score.code_length.spelling > 1
