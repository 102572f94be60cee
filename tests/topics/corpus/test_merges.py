import pytest

from lmexplorer.api.plots.corpus import cuts, merges
from lmexplorer.topics.corpus.merges_figure import Regrouping
from tests.helpers import corpus_of, trained
from tests.subwords import subword_corpus

TEXT = "hug hug hug pug\npun pun bun hugs"


def test_a_sentence_before_and_after_a_merge():
    # "u g" stands in hug, pug and hugs: 3 + 1 + 1 times.
    figure = merges(corpus_of(TEXT, tokens="words"), "bug hug", merge=1)
    assert figure.title.endswith("u + g → ug")
    assert "5 times" in figure.subtitle
    assert figure.to_table().column("Sentence") == ["▁ b u g ▁ h u g", "▁ b ug ▁ h ug", "▁ b ug ▁hug"]
    assert merges(subword_corpus(TEXT), "bug hug").rows[0] == {
        "Merge": 1,
        "Pair": "u + g",
        "New piece": "ug",
        "Count in training": 5,
        "In this sentence": 2,
    }


@pytest.mark.parametrize("step", range(9))
def test_each_step_is_what_so_many_merges_would_give(step):
    sentence = "hugs puns, 猫 huggug"
    regrouping = Regrouping(subword_corpus(TEXT).vocabulary.tokenizer, sentence)
    assert regrouping.after(step) == subword_corpus(TEXT, merges=step).vocabulary.tokenizer.pieces(sentence)


def test_a_sentence_as_each_model_cuts_it():
    corpora = corpus_of(TEXT, tokens="words"), subword_corpus(TEXT), corpus_of(TEXT, tokens="characters")
    table = cuts([trained(corpus, "witten-bell") for corpus in corpora], "Hug dug").to_table()
    assert table.column("Sentence") == ["hug dug", "▁hug ▁ d ug", "h u g ▁ d u g"]
    assert table.column("Unknown") == [1, 0, 1]
