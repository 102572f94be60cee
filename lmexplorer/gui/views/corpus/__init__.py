"""The Corpus tab."""

from lmexplorer.gui.views.corpus.concordance import ConcordancePage
from lmexplorer.gui.views.corpus.keywords import KeywordsPage
from lmexplorer.gui.views.corpus.ngrams import NgramsPage
from lmexplorer.gui.views.corpus.overview import OverviewPage
from lmexplorer.gui.views.corpus.tokens import CorpusTokensPage

PAGES = (OverviewPage, CorpusTokensPage, NgramsPage, ConcordancePage, KeywordsPage)
