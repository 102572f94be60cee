"""The Sentences tab: the probabilities of whole sentences."""

from lmexplorer.gui.views.sentences.hypotheses import HypothesesPage

PAGES = (HypothesesPage,)
