"""The Smoothing tab."""

from lmexplorer.gui.views.smoothing.compare import MethodsPage, YourModelsPage
from lmexplorer.gui.views.smoothing.counts import ContinuationPage, CountsPage, HeldOutPage, SparsePage
from lmexplorer.gui.views.smoothing.size import SizePage
from lmexplorer.gui.views.smoothing.tables import TablesPage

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
