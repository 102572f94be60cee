"""The Labs tab: two exercises and three applications."""

from lmexplorer.gui.views.labs.classifying import ClassifyingPage
from lmexplorer.gui.views.labs.entropy import EntropyPage
from lmexplorer.gui.views.labs.maxent import MaxentPage
from lmexplorer.gui.views.labs.tagging import TaggingPage
from lmexplorer.gui.views.labs.transliteration import TransliterationPage

PAGES = (EntropyPage, MaxentPage, TransliterationPage, TaggingPage, ClassifyingPage)
