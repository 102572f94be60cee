"""The Smoothing tab."""

from lmexplorer.gui.views.smoothing.compare import MethodsPage, TablesPage, YourModelsPage
from lmexplorer.gui.views.smoothing.counts import ContinuationPage, CountsPage, HeldOutPage, SparsePage
from lmexplorer.gui.views.smoothing.size import SizePage

PAGES = (
    YourModelsPage,
    MethodsPage,
    TablesPage,
    CountsPage,
    HeldOutPage,
    ContinuationPage,
    SparsePage,
    SizePage,
)
