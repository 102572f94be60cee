"""No model or member behind a figure called dev has learned that text."""

import math
from dataclasses import replace

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT
from lmexplorer.models import registry
from lmexplorer.models.mixture.held_out import held_out_members
from lmexplorer.models.neural.settings import NeuralSettings
from lmexplorer.models.ngram.arpa_writer import write_arpa
from tests.helpers import TOY, corpus_of, trained

WORDS = 30


def noise(seed=0, sentences=400):
    """Independent words: nothing honest gets far below a perplexity of `WORDS`, but a 4-gram memorises it."""
    rng = np.random.default_rng(seed)
    return "\n".join(" ".join(f"w{n}" for n in rng.integers(WORDS, size=12)) for _ in range(sentences))


@pytest.fixture(scope="module")
def whole():
    return corpus_of(noise())


@pytest.fixture(scope="module")
def members(whole):
    return [trained(whole, "witten-bell", order=4), trained(whole, "witten-bell", order=1)]


def mix(corpus, members):
    return registry.train(corpus, "mixture", sources=members)


def resplit(corpus, seed):
    """Another dev part, under the same vocabulary."""
    return replace(corpus, split=corpus.split.replace(seed=seed)).with_dev(SILENT)


def test_with_no_dev_text_a_mixture_is_tuned_on_copies_that_have_not_seen_it(whole, members):
    assert members[0].score(whole.train).perplexity < 3
    mixture = mix(whole, members)
    assert mixture.members == tuple(members)
    assert mixture.held_out and mixture.dev_perplexity > 0.9 * WORDS
    assert mixture.weights[0] < 0.1
    assert mixture.reweighted([1, 0, 0]).dev_perplexity > WORDS


def test_the_members_of_a_member_are_held_out_too(whole, members):
    inner = mix(whole, members).reweighted([1, 0, 0])
    assert mix(whole, [inner, members[1]]).dev_perplexity > 0.9 * WORDS


def test_members_that_learned_the_dev_text_are_refused_even_after_saving(whole, members, tmp_path):
    other_split = trained(resplit(whole, 1), "witten-bell", order=4)
    other_split.save(tmp_path / "m.lmx")
    for member in (members[0], other_split, registry.load_model(tmp_path / "m.lmx")):
        with pytest.raises(UserError, match="learned part of the dev text"):
            mix(resplit(whole, 2), [member])


def test_members_of_less_text_are_mixed_as_they_are(whole):
    split = resplit(whole, 1)
    members = [trained(split.fraction(0.5), "witten-bell"), trained(split, "witten-bell")]
    mixture = mix(split, members)
    assert mixture.dev_perplexity == pytest.approx(mixture.score(split.dev).perplexity, rel=1e-5)


def test_only_the_members_that_saw_the_dev_text_are_trained_again(whole, members):
    network = trained(whole, "feedforward", size=8, epochs=1)  # it held the same tenth out for itself
    split, (counted, same) = held_out_members([members[0], network], whole, SILENT)
    assert same is network
    assert counted.settings == members[0].settings
    assert counted.score(split.dev).perplexity > WORDS


def test_a_mixture_that_cannot_hold_text_out_has_no_dev_perplexity(whole, members, tmp_path):
    toy = corpus_of(TOY)
    write_arpa(members[0], tmp_path / "m.arpa")
    imported = registry.load_model(tmp_path / "m.arpa")
    same_words = replace(whole, vocabulary=imported.vocabulary)
    for mixture in (mix(toy, [trained(toy, "witten-bell")]), mix(same_words, [imported])):
        assert not mixture.held_out and math.isnan(mixture.reweighted(()).dev_perplexity)
        assert "not tuned" in mixture.training.notices[-1]


def test_training_cannot_go_on_where_the_dev_text_was_learned(whole):
    settings = NeuralSettings(size=8, epochs=1)
    model = registry.train(resplit(whole, 1), "lstm", settings)
    with pytest.raises(UserError, match="already learned part of this dev text"):
        registry.train(resplit(whole, 2), "lstm", settings, sources=[model])


def test_a_saved_mixture_does_not_follow_the_order_of_the_dev_text(whole):
    split = resplit(whole, 1)
    member = trained(split, "witten-bell", order=1)
    saved = mix(split, [member]).state()["tuning_probs"][0]
    in_order = np.exp2(member.log_probs(split.dev))
    assert np.sort(saved) == pytest.approx(np.sort(in_order))
    assert np.isclose(saved, in_order).mean() < 0.3
