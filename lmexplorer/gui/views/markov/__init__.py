"""The Markov chain tab."""

from lmexplorer.gui.views.markov.graph import ChainGraphPage
from lmexplorer.gui.views.markov.long_run import LongRunPage
from lmexplorer.gui.views.markov.sentence import SentencePage
from lmexplorer.gui.views.markov.sketch import SketchPage
from lmexplorer.gui.views.markov.walk import WalkPage

PAGES = (ChainGraphPage, SentencePage, WalkPage, LongRunPage, SketchPage)
