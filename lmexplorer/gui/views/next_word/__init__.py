"""The Next word tab."""

from lmexplorer.gui.views.keyboard.keystrokes import KeystrokesPage
from lmexplorer.gui.views.next_word.distribution import DistributionPage
from lmexplorer.gui.views.next_word.generate import GeneratePage

PAGES = (DistributionPage, GeneratePage, KeystrokesPage)
