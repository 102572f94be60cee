"""The Smoothing tab."""

from lmexplorer.gui.views.smoothing.compare import MethodsPage, ShelfPage, TablesPage
from lmexplorer.gui.views.smoothing.counts import ContinuationPage, CountsPage, HeldOutPage, SparsePage
from lmexplorer.gui.views.smoothing.size import SizePage

PAGES = (ShelfPage, MethodsPage, TablesPage, CountsPage, HeldOutPage, ContinuationPage, SparsePage, SizePage)
