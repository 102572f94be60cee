"""Sweeps over a setting that is a choice, as in an ablation."""

import pytest

import lmexplorer
from lmexplorer.core.errors import UserError
from lmexplorer.topics.perplexity import sweep_planning as planning
from lmexplorer.topics.perplexity.sweep import Candidate
from tests.helpers import corpus_of, random_text, trained

SMALL = {"layers": 1, "context": 8, "epochs": 1}


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(random_text(1), dev=0.2)


def test_each_choice_gets_a_point_in_the_order_given(corpus):
    choices = ["none", "rotary", "learned"]
    result = lmexplorer.sweep(corpus, "transformer", "positions", choices, **SMALL)
    alone = [trained(corpus, "transformer", positions=each, **SMALL).score(corpus.dev) for each in choices]
    perplexities = [score.perplexity for score in alone]
    assert [(row["Positions"], row["Dev"]) for row in result] == list(zip(choices, perplexities, strict=True))
    assert result.best.settings.positions == choices[perplexities.index(min(perplexities))]
    plot = lmexplorer.plot.sweep(result)
    assert list(plot.x.categories) == choices
    assert (list(plot.series[0].x), list(plot.series[0].y)) == ([0, 1, 2], perplexities)


def test_a_choice_that_does_not_exist_is_refused(corpus):
    with pytest.raises(UserError, match="one of before, after, none"):
        lmexplorer.sweep(corpus, "transformer", "normalisation", ["before", "during"])


def test_the_usual_values_are_every_choice_and_sizes_in_powers_of_two(corpus):
    candidate = Candidate("transformer", trained(corpus, "transformer", **SMALL).settings)
    assert planning.usual_values("positions", candidate, corpus) == ["rotary", "learned", "none"]
    assert planning.usual_values("heads", candidate, corpus) == [1, 2, 4, 8, 16, 32]


def test_a_comma_within_a_number_is_not_taken_for_two_values(corpus):
    candidates = [Candidate("add-lambda", trained(corpus, "add-lambda").settings)]
    assert planning.plan("lambda_", "0.1,0.5,10,100", candidates).values == [0.1, 0.5, 10, 100]
    with pytest.raises(UserError, match="Commas separate"):
        planning.plan("lambda_", "1,05", candidates)
