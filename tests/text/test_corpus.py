import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT
from lmexplorer.text.concordance import ngram_matches, occurrences
from lmexplorer.text.corpus import PARTS, Corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.text import END, START, SYMBOLS, UNK, Document
from lmexplorer.text.tokenize import tokenize, tokenize_documents
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.vocabulary import Vocabulary
from lmexplorer.topics.corpus.statistics import unknown_words
from tests.helpers import TOY, corpus_of, random_text


def numbered(sentences, **split):
    text = tokenize("\n".join(f"{i} x" for i in range(sentences)), Reading("spaces"))
    return Corpus.build("numbers", text, Split(**split))


def numbers(corpus, part):
    return [int(word) for word in corpus.words(part)[::3]]


def test_the_split_is_seeded_runs_in_order_from_all_over_the_text():
    corpus = numbered(6000, dev=0.1, test=0.2)
    train, dev, test = (numbers(corpus, part) for part in PARTS)
    assert (len(dev), len(test)) == (600, 1200)
    assert sorted(train + dev + test) == list(range(6000))
    assert all(part == sorted(part) for part in (train, dev, test))
    assert np.mean(np.diff(dev) == 1) >= 0.9
    assert np.histogram(dev, 10, (0, 6000))[0].min() >= 40
    assert numbers(corpus.rebuild(Split(dev=0.3, test=0.2)), "test") == test
    assert numbers(corpus.rebuild(Split(dev=0.1, test=0.2, seed=1)), "test") != test
    assert set(corpus.dev[::3]) == {UNK}


@given(st.integers(1, 40), st.floats(0, 0.45), st.floats(0, 0.45), st.integers(0, 2**31 - 1))
def test_a_tiny_text_always_keeps_some_training(sentences, dev, test, seed):
    corpus = numbered(sentences, dev=dev, test=test, seed=seed)
    assert len(corpus.train) > 0
    assert sorted(n for part in PARTS for n in numbers(corpus, part)) == list(range(sentences))


def test_the_minimum_count_depends_on_the_size():
    assert (numbered(3333).min_count, numbered(3334).min_count) == (1, 2)
    corpus = corpus_of(TOY, min_count=2)
    assert corpus.vocabulary.words == [*SYMBOLS, "red", "fox", "runs"]
    assert unknown_words(corpus, "train") == [("blue", 1), ("sleeps", 1), ("hen", 1)]
    assert unknown_words(corpus, "dev") == []


def test_with_dev_and_fraction_keep_the_vocabulary():
    corpus = numbered(200, test=0.1)
    tuned = corpus.with_dev(SILENT)
    assert len(numbers(tuned, "dev")) == 18
    assert sorted(numbers(tuned, "train") + numbers(tuned, "dev")) == numbers(corpus, "train")
    small, large = tuned.fraction(0.1), tuned.fraction(0.5)
    assert (len(small.train), len(large.train)) == (16 * 3, 81 * 3)
    assert set(numbers(small, "train")) < set(numbers(large, "train"))
    assert small.vocabulary is corpus.vocabulary
    assert np.array_equal(small.dev, tuned.dev)
    toy = corpus_of(TOY).with_dev(SILENT)
    assert toy.words("dev") == toy.words("train")


def test_describe():
    assert numbered(10, dev=0.2, seed=3).rebuild(conventions=Conventions(end=False)).describe() == (
        "numbers: 16 train, 4 dev tokens (split seed 3); vocabulary of 10 words, case kept, "
        "minimum count 1; kenlm conventions, no end symbol"
    )


def saved(tmp_path, state):
    store.write(tmp_path / "corpus", "project", state)
    with store.opened(tmp_path / "corpus", "project") as record:
        return Corpus.restore(record)


def test_a_saved_corpus_needs_no_files(tmp_path):
    text, test = (tokenize(random_text(seed), Reading()) for seed in (0, 1))
    corpus = Corpus.build("random", text, Split(0.1, min_count=3), test=test)
    again = saved(tmp_path, corpus.state())
    assert again.describe() == corpus.describe()
    assert again.vocabulary.comparable(corpus.vocabulary)
    assert all(np.array_equal(again.ids(part), corpus.ids(part)) for part in PARTS)
    assert again.rebuild(Split(0.2)).words("test") == corpus.words("test")


@pytest.mark.parametrize(
    "damage",
    [
        {"tokens": np.array([99, END])},
        {"tokens": np.array([3, END])},
        {"tokens": np.array([3.0, END])},
        {"types": [*SYMBOLS, *range(9)]},
        {"capitals": {"forms": [], "positions": np.array([5]), "form_ids": np.array([0])}},
    ],
)
def test_a_damaged_corpus_is_refused(tmp_path, damage):
    state = corpus_of(TOY).state()
    with pytest.raises(UserError, match="damaged"):
        saved(tmp_path, state | {"text": state["text"] | damage})


def test_another_toolkits_decomposed_words_are_found():
    vocabulary = Vocabulary([*SYMBOLS, "cafe\u0301"], np.zeros(4, int), tokenizer_for(Reading("spaces")))
    assert vocabulary.context("cafe\u0301 café").tolist() == [3, 3]


@given(st.integers(0, 9), st.lists(st.integers(3, 5), max_size=3), st.booleans(), st.booleans())
def test_occurrences_agree_with_a_plain_search(seed, words, opens, closes):
    ngram = [START] * opens + words + [END] * closes or [3]
    corpus = corpus_of(random_text(seed, 30, 3))
    padded = [START]
    for token in corpus.train.tolist():
        padded += [END, START] if token == END else [token]
    padded.pop()
    expected = sum(padded[i : i + len(ngram)] == ngram for i in range(len(padded)))
    assert len(occurrences(corpus.train, ngram)) == expected


def test_concordance_lines_show_the_original_words_and_their_document():
    documents = [
        Document("a", "We saw Rome, then we left."),
        Document("b", ""),
        Document("c", "So we saw it."),
    ]
    corpus = Corpus.build("trip", tokenize_documents(documents, Reading()), Split(min_count=2))
    we, saw, stop = corpus.vocabulary.ids(["we", "saw", "."])
    assert [line[:4] for line in ngram_matches(corpus, [saw, UNK]).lines(width=2)] == [
        ("We", "saw Rome", ", then", "a"),
        ("So we", "saw it", ".", "c"),
    ]
    assert [line.match for line in ngram_matches(corpus, [START, START, we]).lines()] == ["<s> We"]
    ends = ngram_matches(corpus, [stop, END])
    assert (len(ends), ends.lines()[1][:4]) == (2, ("So we saw it", ". </s>", "", "c"))
    assert len(ngram_matches(corpus, [we], "dev")) == 0


def test_a_concordance_of_a_held_out_part():
    corpus = numbered(50, dev=0.2)
    found = ngram_matches(corpus, corpus.vocabulary.ids(["x"]), "dev")
    assert [int(line.left) for line in found.lines()] == numbers(corpus, "dev")
