"""The Markov chain tab."""

from lmexplorer.gui.views.markov.graph import ExplorePage
from lmexplorer.gui.views.markov.long_run import LongRunPage
from lmexplorer.gui.views.markov.sentence import SentencePage
from lmexplorer.gui.views.markov.sketch import SketchPage
from lmexplorer.gui.views.markov.walk import WalkPage

PAGES = (ExplorePage, SentencePage, WalkPage, LongRunPage, SketchPage)
