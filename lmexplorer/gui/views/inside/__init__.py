"""The Inside tab."""

from lmexplorer.gui.views.inside.maxent import FeaturesPage, WeightsPage
from lmexplorer.gui.views.inside.mixture import MixturePage
from lmexplorer.gui.views.inside.neural import EmbeddingsPage, InfluencePage
from lmexplorer.gui.views.inside.transformer import AttentionPage, LayersPage

PAGES = (
    FeaturesPage,
    WeightsPage,
    EmbeddingsPage,
    InfluencePage,
    AttentionPage,
    LayersPage,
    MixturePage,
)
