"""A model's own tokens, vocabulary and share of a corpus, and projects with several corpora."""

import pytest

import lmexplorer as lm
from lmexplorer.core.errors import UserError
from tests.helpers import random_text


def corpus(seed):
    return lm.corpus_from(random_text(seed, sentences=200).splitlines(), dev=0.1)


def test_a_model_takes_its_own_tokens_or_a_share_on_the_same_split():
    words = corpus(0)
    characters = lm.train(words, "witten-bell", order=4, tokens="characters")
    alone = lm.corpus_from(list(words.parts["train"].written), tokens="characters")
    expected = lm.train(alone, "witten-bell", order=4).score(words.dev).perplexity
    assert characters.score(words.dev).perplexity == pytest.approx(expected)

    whole, tenth = lm.train(words, "witten-bell"), lm.train(words, "witten-bell", share=0.1)
    assert tenth.vocabulary is whole.vocabulary
    assert tenth.score(words.dev).perplexity > whole.score(words.dev).perplexity
    for wrong in ({"share": 0}, {"tokens": "letters"}, {"tokens": "characters", "vocabulary": whole}):
        with pytest.raises(UserError):
            lm.train(words, "witten-bell", **wrong)


def test_copying_is_measured_only_against_a_models_own_corpus():
    first, second = corpus(0), corpus(1)
    model = lm.train(second, "witten-bell")
    assert "not marked" in lm.plot.samples(model, first).figures[0].subtitle
    assert "copied" in lm.plot.samples(model, [first, second]).figures[0].subtitle


def test_a_script_saves_a_project_with_two_corpora(tmp_path):
    first, second = corpus(0), corpus(1)
    project = lm.new_project(first, lm.train(first, "katz"))
    project.add_corpus(second)
    project.add(lm.train(second, "katz"))
    project.save(tmp_path / "two.lmxp")
    opened = lm.load_project(tmp_path / "two.lmxp")
    assert len(opened.shelf) == 2
    assert [model.vocabulary for model in opened.models] == [
        each.vocabulary for each in opened.corpora.values()
    ]
