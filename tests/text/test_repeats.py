"""Repeated passages stay on one side of every split."""

import numpy as np
import pytest

from lmexplorer.core.monitor import SILENT
from lmexplorer.text.corpus import PARTS, Corpus
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.splits import hold_out
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize_documents
from tests.helpers import TOY, corpus_of, trained

SHARES = Split(dev=0.1, test=0.1)


def book(seed, sentences=400):
    """Sentences that are all different, many of them short."""
    rng = np.random.default_rng(seed)
    return [
        " ".join([f"n{seed}x{i}", *(f"w{word}" for word in rng.zipf(1.5, rng.integers(1, 16)) % 300)])
        for i in range(sentences)
    ]


def corpus_with(*documents, split=SHARES):
    text = tokenize_documents([Document("", "\n".join(lines)) for lines in documents], Reading("spaces"))
    return Corpus.build("book", text, split)


def sides(corpus):
    """The parts that each sentence is in, by its first word."""
    found = {}
    for name in PARTS:
        tokens = " ".join(corpus.words(name))
        for sentence in filter(None, tokens.split("</s>")):
            found.setdefault(sentence.split()[0], set()).add(name)
    return found


def assert_each_on_one_side(corpus):
    assert {len(parts) for word, parts in sides(corpus).items() if word.startswith("n")} == {1}


@pytest.mark.parametrize("copies", [2, 3])
def test_a_book_several_times_gives_the_figure_of_the_book(copies):
    once, again = corpus_with(book(0)), corpus_with(book(0) * copies)
    figures = [
        trained(corpus, "kneser-ney", order=3).score(corpus.dev).perplexity for corpus in (once, again)
    ]
    assert figures[1] == figures[0]
    assert f"without {400 * (copies - 1)} repeated sentences" in again.describe()


def test_without_a_split_every_copy_is_counted():
    corpus = corpus_with(book(0) * 2, split=Split())
    assert len(corpus.parts["train"]) == 800
    tuned = corpus.with_dev(SILENT)
    assert [len(tuned.parts[name]) for name in PARTS] == [720, 80, 0]
    assert_each_on_one_side(tuned)


def test_a_new_header_and_a_few_edits_do_not_hide_a_copy():
    edited = [line + " sic" if i % 25 == 24 and i < 390 else line for i, line in enumerate(book(0))]
    assert_each_on_one_side(corpus_with(["First edition", *book(0), "Second edition", "Revised", *edited]))


@pytest.mark.parametrize("seed", range(6))
def test_one_passage_in_a_long_text_moves_nothing_else(seed):
    lines = book(0, 3000)
    at = 1500 + seed  # wherever the runs begin
    corpus = corpus_with(lines[:at] + lines[100:140] + lines[at:], split=SHARES.replace(seed=seed))
    assert_each_on_one_side(corpus)
    moved = corpus.parts["dev"].chosen != hold_out(3040, 0.1, 0.1, seed)[1]
    assert not moved[:at].any()
    assert not moved[at + 40 :].any()


def test_repeated_rows_stay_together():
    rows = [[f"n{i} is a row that is long enough to be known again"] for i in range(1000)]
    assert_each_on_one_side(corpus_with(*rows, *rows[::-67]))


def test_repeated_lines_in_another_order_stay_together():
    lines = [f"n{i} is a line that is long enough to be known again" for i in range(300)]
    assert_each_on_one_side(corpus_with(lines + lines[::-7]))


def test_a_short_reply_that_recurs_is_no_passage():
    lines = [each for line in book(0) for each in (line, "Yes .")]
    for corpus in (corpus_with(lines), corpus_with(*([line] for line in lines))):
        assert np.array_equal(corpus.parts["dev"].chosen, hold_out(800, 0.1, 0.1, 0)[1])
        replies = corpus.words("dev").count("Yes")
        assert replies > 0
        assert corpus.overlap("dev") == (replies, 3 * replies / len(corpus.dev))


def test_an_exercise_of_a_few_sentences_keeps_its_shares_and_shows_the_overlap():
    corpus = corpus_of(TOY * 100, dev=0.1)
    assert (corpus.overlap("dev"), corpus.overlap("test")) == ((30, 1.0), (0, 0.0))
