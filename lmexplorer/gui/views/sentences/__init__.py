"""The Sentences tab: the probabilities of whole sentences."""

from lmexplorer.gui.views.sentences.hardest import HardestPage
from lmexplorer.gui.views.sentences.hypotheses import HypothesesPage
from lmexplorer.gui.views.sentences.pairs import PairsPage
from lmexplorer.gui.views.sentences.score import ScorePage

PAGES = (ScorePage, PairsPage, HardestPage, HypothesesPage)
