"""The Corpus tab."""

from lmexplorer.gui.views.corpus.pages import ConcordancePage, LawsPage, NgramsPage, OverviewPage, TokensPage

PAGES = (OverviewPage, TokensPage, NgramsPage, ConcordancePage, LawsPage)
