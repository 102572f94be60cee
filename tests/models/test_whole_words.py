"""Whole words from a model of pieces."""

from itertools import product

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.models.whole_words.next_words import NextWords
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading
from lmexplorer.text.tokenize import tokenize
from tests.helpers import trained
from tests.subwords import FixedPieces, subword_corpus

PROSE = (
    "the cat sat, and the cats sang.\nthe catalogue sat on the mat.\nthe cat saw the rat, the rat ran\n" * 2
)


@pytest.fixture
def fixed(tmp_path):
    p = {"▁cat": 0.3, "s": 0.2, "▁the": 0.2, ",": 0.1, "▁": 0.1, "The": 0.05, "'s": 0.05}
    return FixedPieces(tmp_path, p)


def test_pieces_are_multiplied_and_the_words_end_counts(fixed):
    # A word ends with 0.7: all but "s", "The" and "'s". After a word that cancels out. "," may follow "▁".
    words = ["cat", "cats", "cat's", ",", "dog"]
    assert NextWords(fixed, "the").probabilities(words) == pytest.approx([0.3, 0.06, 0.015, 0.11 / 0.7, 0])
    assert NextWords(fixed, "the,").probabilities(words) == pytest.approx([0.21, 0.042, 0.0105, 0.11, 0])
    assert NextWords(fixed, "the ").probabilities(["cats"]) == pytest.approx([0.06])
    assert np.isnan(NextWords(fixed, "the").probabilities(["</s>", "<unk>"])).all()


def test_beside_a_folding_model_capitals_are_added_in(fixed):
    assert NextWords(fixed, "").probabilities(["the"]) == pytest.approx([0.2 * 0.7])
    # "▁the", "The" and "▁ The".
    folded = NextWords(fixed, "", fold=True)
    assert folded.probabilities(["the"]) == pytest.approx([(0.2 + 0.05 + 0.1 * 0.05) * 0.7])
    assert folded.working("the").probability == pytest.approx(0.255 * 0.7)


@pytest.mark.parametrize("tokens", ["subwords", "characters"])
@pytest.mark.parametrize("context", ["", "a", "a ab b "])
def test_all_words_add_up_to_one(tokens, context):
    # No word of this model is longer than three letters.
    corpus = Corpus.build("", tokenize("a ab b, aba\nb a ab", Reading(tokens, merges=2)))
    model = trained(corpus, "mle", order=5)
    words = ["".join(letters) for n in (1, 2, 3) for letters in product("ab", repeat=n)] + [",", "</s>"]
    assert NextWords(model, context).probabilities(words).sum() == pytest.approx(1)


@pytest.mark.parametrize("merges", [0, 8, 100])
def test_the_search_finds_what_trying_every_word_does(merges):
    model = trained(subword_corpus(PROSE, merges=merges), "witten-bell", order=6)
    words = sorted({*tokenize(PROSE, Reading()).types[3:]})
    p = NextWords(model, "the").probabilities(words)
    best = np.argsort(-p)[:3]
    assert model.predict("the", 3, words=True) == [(words[i], pytest.approx(p[i])) for i in best]
    assert model.explain("the", "Cats").probability == pytest.approx(p[words.index("cats")])


def test_a_piece_can_be_asked_for_by_name(fixed):
    assert fixed.explain("the", "▁cat").probability == pytest.approx(0.3)
    assert fixed.explain("the", "s", piece=True).probability == pytest.approx(0.2)
    assert "E(cats)" in str(fixed.explain("the", "cats"))
    with pytest.raises(UserError, match="from 1 to 50"):
        fixed.predict("the", 0, words=True)


def test_the_mass_of_word_starts(fixed):
    score, masses = fixed.score_with_word_starts("The cats, cat")
    assert fixed.vocabulary.decode(score.detail.ids) == ["The", "▁cat", "s", ",", "▁cat", "</s>"]
    assert 2**masses == pytest.approx([0.4, 0.6, 1, 1, 0.6, 0.6])


def test_an_invisible_word_is_refused(fixed):
    with pytest.raises(UserError, match="one token"):
        fixed.explain("the", " \u200b")


def test_the_words_of_segmented_chinese_are_put_together():
    text = "我们 喜欢 猫\n我们 喜欢 狗\n他们 喜欢 熊猫\n" * 20
    model = trained(subword_corpus(text, merges=0), "mle", order=9)
    assert model.predict("我们", 1, words=True) == [("喜欢", pytest.approx(1))]
