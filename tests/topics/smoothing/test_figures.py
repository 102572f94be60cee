import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.figures.records import figure_from_record, figure_record
from lmexplorer.topics.corpus.laws_figure import laws
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.smoothing.compare_figure import SmoothingOptions, comparison, smoothing
from lmexplorer.topics.smoothing.continuation_figure import ContinuationOptions, continuation
from lmexplorer.topics.smoothing.counts_figure import (
    CountOptions,
    HeldOutOptions,
    good_turing,
    held_out_counts,
)
from lmexplorer.topics.smoothing.methods import smoothers, train_methods
from lmexplorer.topics.smoothing.tables_figure import TableOptions, pair_tables
from tests.helpers import SAM, TOY, corpus_of, trained

ODD = {
    "toy": corpus_of(TOY),
    "one word": corpus_of("a"),
    "characters": corpus_of(SAM * 3, "characters", dev=0.2),
    "no symbols": corpus_of(SAM * 3, dev=0.2, start=False, end=False),
    "nltk": corpus_of(SAM * 3, dev=0.2, conventions="nltk"),
}


def probability_of(key):
    return key.named_model.model.distribution(np.array(key.context, np.int32))[key.word]


@pytest.mark.parametrize("name", ODD)
@pytest.mark.parametrize("context", ["", "I am", "owl"])
def test_every_bar_and_cell_leads_to_its_own_probability(name, context):
    raw, trials = train_methods(ODD[name], 2, list(smoothers()))
    named_models = [NamedModel(label, 0, trial.model) for label, trial in trials.items()]
    for bars in comparison(raw, named_models, context, SmoothingOptions(find="red owl")).series:
        assert bars.values[:-1] == pytest.approx([probability_of(key) for key in bars.keys[:-1]])
    for named_model in named_models:
        after = pair_tables(raw, named_model, context, TableOptions("probabilities")).figures[1]
        assert after.values == pytest.approx(np.array([list(map(probability_of, row)) for row in after.keys]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ODD)
def test_odd_corpora_give_figures_that_a_report_can_keep(name):
    corpus, styles = ODD[name], {key: 0 for key, kind in smoothers().items() if kind.normalised}
    made = [*continuation(corpus, ContinuationOptions(find="I red owl")), laws(corpus)]
    made += [good_turing(corpus, CountOptions(n)) for n in (1, 2)]
    made += [held_out_counts(corpus, styles, HeldOutOptions(n, plot=n > 2)) for n in (1, 2, 3)]
    for figure in made:
        assert figure_from_record(figure_record(figure)).caption.startswith("test: ")


def test_saved_models_need_no_corpus_but_one_must_have_counts():
    corpus = corpus_of(SAM, conventions="textbook")
    full, pruned = trained(corpus, "add-lambda", order=2), trained(corpus, "katz", prune=(0, 1))
    named_models = [NamedModel("Pruned", 0, pruned), NamedModel("Add-one", 1, full)]
    plot = smoothing(named_models, "am", SmoothingOptions())
    assert plot.y.categories[0] == "Sam (2)" and plot.y.categories[-1] == "all 9 unseen"
    assert [plot.series[i].values[0] for i in (0, 2)] == pytest.approx([2 / 3, 3 / 14])
    with pytest.raises(UserError, match="Raw counts"):
        smoothing(named_models[:1], "am", SmoothingOptions())
