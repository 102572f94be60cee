"""Every picture of the window, as a figure that saves itself and shows itself in a notebook."""

from lmexplorer.api.plots.corpus import (
    collocations,
    concordance,
    cuts,
    merges,
    ngrams,
    overview,
    tokens,
    zipf,
)
from lmexplorer.api.plots.count_tables import count_table
from lmexplorer.api.plots.hypotheses import hypotheses
from lmexplorer.api.plots.inside import (
    attention,
    embeddings,
    features,
    influence,
    layers,
    mixture,
    weights,
)
from lmexplorer.api.plots.keyboard import keystrokes
from lmexplorer.api.plots.keywords import cross_models, keywords
from lmexplorer.api.plots.labs import (
    classifying,
    entropy,
    maximum_entropy,
    tagging,
    transliteration,
)
from lmexplorer.api.plots.markov import chain, long_run, markov, random_walk, save_graphml, sentence_path
from lmexplorer.api.plots.next_word import next_word, samples
from lmexplorer.api.plots.perplexity import perplexity, prior, sweep, trainers, training
from lmexplorer.api.plots.sentences import all_strings, coloured_text, conditions, pairs, sentences, surprisal
from lmexplorer.api.plots.smoothing import (
    bigram_tables,
    continuation,
    good_turing,
    held_out,
    size,
    smoothing,
    smoothing_methods,
    sparse_data,
)

__all__ = [
    "all_strings",
    "attention",
    "bigram_tables",
    "chain",
    "classifying",
    "collocations",
    "coloured_text",
    "concordance",
    "conditions",
    "continuation",
    "count_table",
    "cross_models",
    "cuts",
    "embeddings",
    "entropy",
    "features",
    "good_turing",
    "held_out",
    "hypotheses",
    "influence",
    "keystrokes",
    "keywords",
    "layers",
    "long_run",
    "markov",
    "maximum_entropy",
    "merges",
    "mixture",
    "next_word",
    "ngrams",
    "overview",
    "pairs",
    "perplexity",
    "prior",
    "random_walk",
    "samples",
    "save_graphml",
    "sentence_path",
    "sentences",
    "size",
    "smoothing",
    "smoothing_methods",
    "sparse_data",
    "surprisal",
    "sweep",
    "tagging",
    "tokens",
    "trainers",
    "training",
    "transliteration",
    "weights",
    "zipf",
]
