"""The Perplexity tab."""

from lmexplorer.gui.views.perplexity.compare import ComparePage
from lmexplorer.gui.views.perplexity.maxent_experiments import PriorPage, TrainersPage
from lmexplorer.gui.views.perplexity.sweep import SweepPage
from lmexplorer.gui.views.perplexity.training import TrainingCurvesPage

PAGES = (SweepPage, PriorPage, TrainingCurvesPage, TrainersPage, ComparePage)
