"""The Perplexity tab."""

from lmexplorer.gui.views.perplexity.compare import ComparePage
from lmexplorer.gui.views.perplexity.sentences import SentencesPage
from lmexplorer.gui.views.perplexity.sweep import SweepPage
from lmexplorer.gui.views.perplexity.tokens import TokensPage
from lmexplorer.gui.views.perplexity.training import TrainingPage

PAGES = (SweepPage, TrainingPage, ComparePage, SentencesPage, TokensPage)
