"""A subword model on the pages of Next word."""

import pytest

import lmexplorer
from lmexplorer.text.text import START
from lmexplorer.topics.next_word.corpus_counts import corpus_counts
from tests.helpers import corpus_of, trained
from tests.subwords import FixedPieces, subword_corpus

TEXT = "the cat sat\nthe cats sat\nthe cat ran\nthe catalogue, too"


@pytest.fixture
def models():
    words = trained(corpus_of(TEXT, tokens="words"), "mle", order=2)
    return {"words": words, "pieces": trained(subword_corpus(TEXT, merges=6), "mle", order=9)}


def test_beside_a_word_model_whole_words_are_shown(models):
    plot = lmexplorer.plot.next_word(models, "the ", find="Dog")
    assert plot.y.categories[0] == "cat"
    for bars in plot.series:
        shown = dict(zip(plot.y.categories, bars.values, strict=True))
        assert [shown["cat"], shown["cats"], shown["catalogue"]] == pytest.approx([1 / 2, 1 / 4, 1 / 4])
        assert bars.keys[0].working().probability == pytest.approx(1 / 2)
    assert plot.series[1].keys[0].as_text() == ("the ", "the cat")


def test_alone_or_on_request_the_pieces_are_shown(models):
    assert lmexplorer.plot.next_word(models["pieces"], "the ").y.categories == ["▁cat"]
    assert lmexplorer.plot.next_word(models, "the", subwords="pieces").figures[1].y.categories == ["▁cat"]
    assert lmexplorer.plot.next_word(models["pieces"], "the", subwords="words").y.categories[0] == "cat"


def test_a_click_on_a_piece_spells_it(models):
    append = models["pieces"].vocabulary.tokenizer.append
    assert [append("the ", "▁cat"), append("the cat ", "s"), append("a", "<0xE7>")] == [
        "the cat",
        "the cats",
        "a",
    ]


def test_what_the_corpus_has_after_the_same_context():
    corpus = corpus_of(TEXT, tokens="words")
    the, cat, sat = corpus.vocabulary.ids(["the", "cat", "sat"]).tolist()
    assert corpus_counts(corpus, "The cat", "The cat sat") == [
        ((START, the, cat), (sat,), 1, 2),
        ((the, cat), (sat,), 1, 2),
        ((cat,), (sat,), 1, 2),
        ((), (sat,), 2, 17),
    ]
    assert corpus_counts(corpus, "the cat", "the cats")[0][2:] == (1, 4)
    assert corpus_counts(corpus, "the", "the dog") == []


def test_a_model_with_no_end_symbol_stops_after_one_sentence(tmp_path):
    model = FixedPieces(tmp_path, {"▁cat": 0.6, "↵": 0.2, "<|endoftext|>": 0.2})
    for sentence in model.generate("The", sentences=20, seed=1):
        assert sentence.count("cat") < 20
        assert "cat\n" not in sentence
        assert "cat<" not in sentence


def test_samples_read_as_text(models):
    passage = lmexplorer.plot.samples(models["pieces"], context="the", sentences=9).figures[0]
    assert {line.strip() for line in "".join(passage.tokens).splitlines()} <= set(TEXT.splitlines())
    assert set(passage.to_table().column("Text")) <= {"cat sat", "cats sat", "cat ran", "catalogue, too"}
