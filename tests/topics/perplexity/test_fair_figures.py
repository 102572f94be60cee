"""No figure calls seen text "dev", or names a best model on the strength of <unk>."""

import pytest

from lmexplorer import compare
from lmexplorer.core.monitor import SILENT
from lmexplorer.models.registry import model_type
from lmexplorer.plot import perplexity as perplexity_bars
from lmexplorer.text.loading import Source, load_corpus
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.perplexity.prior import PriorPlan, prior_figure
from lmexplorer.topics.perplexity.sweep import Candidate, SweepPlan, best_point
from lmexplorer.topics.perplexity.sweep_figure import SweepOptions, sweep_plot, sweep_table
from tests.helpers import TOY, corpus_of, random_text, trained

METHODS = ("katz", "modified-kneser-ney", "witten-bell")


def candidate(name, members=(), **settings):
    return Candidate(name, model_type(name).settings_type.parse(settings), 0, members)


@pytest.fixture(scope="module")
def messages():
    return load_corpus(Source(key="messages"))


def test_a_swept_mixture_is_scored_on_text_that_no_member_has_seen():
    corpus = corpus_of(random_text(0))
    plan = SweepPlan("cache_size", [50], [candidate("mixture", ("a",), cache="words")])
    [point] = measure(plan, corpus, {"a": trained(corpus, "witten-bell", order=5)}).points
    divided = corpus.with_dev(SILENT)
    honest = trained(divided, "witten-bell", order=5).score(divided.dev).perplexity
    flattered = trained(corpus, "witten-bell", order=5).score(divided.dev).perplexity
    assert 2 * flattered < point.dev.perplexity <= honest


def test_a_corpus_too_short_for_a_dev_text_gets_no_dev_curve_and_no_best():
    sweep = measure(SweepPlan("order", [1, 2, 3], [candidate("mle")]), corpus_of(TOY))
    plot = sweep_plot(sweep, [], SweepOptions(train=False))
    assert [line.label for line in plot.series] == ["Maximum likelihood, training"]
    assert not plot.marks and "Dev" not in sweep_table(sweep).names
    assert " dev" not in plot.caption.partition("tokens")[0]

    prior = measure(PriorPlan(model_type("maxent").settings_type()), corpus_of(TOY))
    figure = prior_figure(prior, 1, 0)
    assert [line.label for line in figure.figures[0].series] == ["Train"]
    assert " dev" not in figure.caption


def test_no_model_is_best_when_the_rankings_with_and_without_unknowns_disagree(messages):
    named = [NamedModel(name, n, trained(messages, name)) for n, name in enumerate(METHODS)]
    table = compare({each.label: each.model for each in named}, messages)
    rows = list(table)
    assert min(rows, key=lambda row: row["Perplexity"])["Model"] == "katz"
    assert max(rows, key=lambda row: row["Without unknown"])["Model"] == "katz"
    assert "best" not in [row["Paired test"] for row in rows]
    why = "None is best: katz leads with the unknown tokens, but modified-kneser-ney without them."
    assert why in table.subtitle
    assert why in perplexity_bars({each.label: each.model for each in named}, messages).subtitle

    agreed = compare([each.model for each in named[1:]], messages)
    assert next(iter(agreed))["Paired test"] == "best" and "None is best" not in agreed.subtitle


def test_a_sweep_has_no_best_point_when_they_disagree(messages):
    sweep = measure(SweepPlan("order", [3], [candidate(name) for name in METHODS]), messages)
    plot = sweep_plot(sweep, [], SweepOptions())
    assert best_point(sweep) is None and not sweep_table(sweep).highlighted
    assert plot.marks[0].label.startswith("Lowest") and "Best" not in plot.caption
    assert "None is best: Katz" in plot.subtitle
