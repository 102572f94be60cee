"""Whatever the window can show, a script can get."""

import networkx
import pytest

import lmexplorer as lm
from lmexplorer import plot
from lmexplorer.gui.views.tabs import TABS, views_of
from tests.helpers import random_text

# For each page, the calls that give its figures.
PAGES = {
    "next-word/distribution": [
        "plot.next_word([bigram, unigram], 'see')",
        "plot.next_word(bigram, show='table')",
    ],
    "next-word/generate": ["plot.samples(bigram, corpus, 'see', seed=1)"],
    "next-word/keystrokes": ["plot.keystrokes(bigram, corpus, characters=200)"],
    "markov/graph": ["plot.markov([bigram, unigram], 'see')", "plot.markov(bigram, show='matrix')"],
    "markov/sentence": ["plot.sentence_path(bigram, 'see you soon')"],
    "markov/walk": ["plot.random_walk(bigram, steps=3)", "plot.random_walk(bigram, show='text')"],
    "markov/long-run": ["plot.long_run(bigram)"],
    "markov/draw": ["plot.chain([('A', 'B', '1/2'), ('A', 'A', 0.5), ('B', 'A', 1)])"],
    "smoothing/models": ["plot.smoothing([bigram], 'see')"],
    "smoothing/methods": ["plot.smoothing_methods(corpus, context='see')"],
    "smoothing/tables": [
        "plot.bigram_tables(bigram, words='see you soon')",
        "plot.count_table(lm.train(lm.counts_from({'a b': 2}), 'mle'))",
    ],
    "smoothing/counts": ["plot.good_turing(corpus)"],
    "smoothing/held-out": ["plot.held_out(corpus)"],
    "smoothing/continuation": ["plot.continuation(corpus)", "plot.continuation(corpus, show='table')"],
    "smoothing/sparse": ["plot.sparse_data(corpus, order=2)"],
    "smoothing/size": ["plot.size(corpus, order=2, thresholds=[1], bits=[8])"],
    "perplexity/compare": ["plot.perplexity([bigram, unigram], corpus)", "lm.compare(bigram, corpus)"],
    "perplexity/sweep": ["plot.sweep(lm.sweep(corpus, 'witten-bell', 'order', [1, 2]))"],
    "perplexity/training": ["plot.training([maxent, neural])"],
    "sentences/hardest": [
        "plot.sentences(bigram, corpus, show='best')",
        "plot.coloured_text(bigram, 'see you')",
        "plot.coloured_text([bigram, unigram], corpus)",
    ],
    "inside/features": ["plot.features(maxent)"],
    "inside/weights": ["plot.weights(maxent)", "plot.weights(maxent, show='plot')"],
    "perplexity/prior": ["plot.prior(maxent, small)"],
    "perplexity/trainers": ["plot.trainers(maxent, small, passes=5)"],
    "inside/embeddings": ["plot.embeddings(neural)"],
    "inside/influence": ["plot.influence(neural, small.words('train')[0])"],
    "inside/attention": ["plot.attention(transformer)", "plot.attention(transformer, show='heads')"],
    "inside/layers": ["plot.layers(transformer)", "plot.layers(transformer, show='rise', measure='rank')"],
    "inside/mixture": ["plot.mixture(lm.train(corpus, 'mixture', sources=[bigram, unigram]), 'see')"],
    "corpus/overview": [
        "plot.overview(corpus)",
        "plot.overview(corpus, show='unknown')",
        "plot.zipf(corpus)",
    ],
    "corpus/keywords": [
        "plot.keywords(corpus, small)",
        "lm.keywords(corpus, small, order=2)",
        "plot.cross_models([corpus, small])",
        "plot.cross_models([corpus, small], show='gap')",
        "plot.cross_models([corpus, small], show='sentences')",
    ],
    "corpus/tokens": [
        "plot.tokens(corpus, part='dev')",
        "plot.merges(corpus, 'see you', 2)",
        "plot.cuts(bigram, 'see you')",
    ],
    "corpus/ngrams": ["plot.ngrams(corpus, order=2, find='see')", "plot.collocations(corpus, 'see')"],
    "corpus/concordance": [
        "plot.concordance(corpus, 'see you')",
        "plot.concordance(corpus, 'see', show='dispersion')",
        "plot.concordance(corpus, 'see', show='documents')",
    ],
    "labs/entropy": ["plot.entropy('1/2 1/4 1/4')"],
    "labs/maxent": ["plot.maximum_entropy(['a', 'b', 'c'], 'p(a) = 1/2')"],
    "sentences/score": [
        "plot.surprisal([bigram, unigram], 'see you soon')",
        "plot.surprisal(bigram, 'see you soon', show='factors')",
        "plot.all_strings(length=3)",
        "lm.surprisal(bigram, ['see you'])",
    ],
    "sentences/pairs": [
        "plot.pairs([bigram, unigram], 'see {you/me} soon')",
        "plot.pairs(bigram, 'see {you/me} soon', show='parting')",
    ],
    "sentences/hypotheses": ["plot.hypotheses(bigram, '{see/sea} you')"],
    "labs/transliteration": ["plot.transliteration(lm.transliterate(), 'ami')"],
    "labs/tagging": ["plot.tagging(lm.tag(), 'the dog runs')"],
    "labs/classifying": ["plot.classifying(lm.classify())"],
}


@pytest.fixture(scope="module")
def things(corpus, bigram, unigram):
    small = lm.corpus_from(random_text(0), dev=0.2)
    maxent, neural = lm.train(small, "maxent", steps=3), lm.train(small, "feedforward", epochs=1)
    given = {"corpus": corpus, "bigram": bigram, "unigram": unigram}
    given["transformer"] = lm.train(small, "transformer", width=24, layers=2, epochs=1)
    return given | {"lm": lm, "plot": plot, "small": small, "maxent": maxent, "neural": neural}


def test_every_page_has_a_counterpart():
    assert {page.name for tab in TABS for page in views_of(tab)} == PAGES.keys()


@pytest.mark.parametrize("call", [call for calls in PAGES.values() for call in calls])
def test_each_figure_has_numbers_and_shows_itself(call, things):
    figure = eval(call, things)
    assert len(figure.to_table()) > 0
    assert (figure._repr_html_() or figure._repr_svg_()).startswith("<")


def test_a_plot_holds_the_models_probabilities(sam):
    rows = plot.next_word({"Sam": sam}, "I am").to_table().rows
    assert [(next(iter(row.values())), row["Sam"]) for row in rows[:2]] == sam.predict("I am", top=2)


def test_a_graph_is_saved_as_graphml(tmp_path):
    plot.save_graphml(plot.chain([("A", "B", 1), ("B", "A", 1)]), tmp_path / "g.graphml")
    assert networkx.read_graphml(tmp_path / "g.graphml").number_of_edges() == 2
