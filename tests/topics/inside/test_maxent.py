import numpy as np
import pytest

from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.topics.inside.maxent import WeightTable
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.perplexity.prior import PriorPlan
from lmexplorer.topics.perplexity.trainers import TrainersPlan
from tests.helpers import SAM, TOY, corpus_of, random_text, trained
from tests.models.maxent.test_model import RICHEST


@pytest.fixture(scope="module")
def table():
    return WeightTable(trained(corpus_of(SAM), "maxent", **RICHEST, class_lists="who: I Sam"))


def names(table, *query):
    return {row.name for row in table.rows(table.find(*query))}


def test_search(table):
    assert names(table, "sam am", "2-gram") == {"am → Sam"}
    assert names(table, "am → Sam", "3-gram") == {"I am → Sam", "Sam I → am", "am Sam → </s>"}
    assert names(table, "gr*", "1-gram") == {"→ green"}
    assert names(table, "eggs", "word _ → word") == {"like _ → eggs", "eggs _ → Sam"}
    assert names(table, "who am") == names(table, "[who] am") >= {"[who] → am", "am → [who]"}
    assert names(table, "-gs", "→ suffix") == {"→ [-gs]"}
    assert names(table, "log count") == {"→ [log count]"}
    assert names(table, "owl") == names(table, "*") == names(table, "[") == set()


def test_every_feature_has_its_own_name_and_can_be_found_by_it(table):
    rows = table.rows(table.find())
    assert len({(row.template, row.name) for row in rows}) == sum(table.templates.values())
    for row in rows[::7]:
        assert row.name in names(table, row.name, row.template)


@pytest.mark.parametrize("by", ["weight", "observed", "expected"])
@pytest.mark.parametrize("descending", [False, True])
def test_ranking_is_the_start_of_a_full_sort(table, by, descending):
    everything = table.find()
    ordered = sorted(table.rows(everything), key=lambda row: getattr(row, by), reverse=descending)
    for top in (40, 10_000):
        assert table.rows(table.ranked(everything, by, descending, top)) == ordered[:top]


def test_the_prior_is_the_gap_between_observed_and_expected():
    model = trained(corpus_of(random_text(0)), "maxent", l2=2)
    rows = WeightTable(model).observed_against_expected(90)
    assert len(rows) == 90
    assert {len(row.ngram) for row in rows} == {1, 2, 3}
    for row in rows:
        assert row.observed - row.expected == pytest.approx(2 * row.weight, abs=0.3 * row.observed**0.5)


def test_a_weaker_prior_gives_larger_weights_and_then_overfits():
    points = measure(PriorPlan(MaxentSettings()), corpus_of(random_text(1), dev=0.2)).points
    assert (np.diff([point.typical_weight for point in points]) > 0).all()
    assert (np.diff([point.train for point in points]) < 0).all()
    assert 0 < np.argmin([point.dev for point in points]) < len(points) - 1
    assert points[0].weights.keys() == points[-1].weights.keys()


def test_orders_with_no_ngrams():
    corpus, settings = corpus_of(TOY), MaxentSettings(order=8)
    assert len(measure(PriorPlan(settings), corpus).points[0].weights) == 1
    assert WeightTable(trained(corpus, "maxent", order=8)).observed_against_expected()


def test_the_trainers_start_together_and_lbfgs_leads():
    corpus = corpus_of(random_text(2))
    points = measure(TrainersPlan(MaxentSettings(), 30), corpus).points
    assert [p.train for p in points if not p.passes] == pytest.approx([corpus.vocabulary.size] * 3)
    reached = {point.trainer: point.objective for point in points}
    assert max(reached, key=reached.get) == "L-BFGS"
    assert max(point.passes for point in points) == 30
