"""The stationary distribution and the entropy rate."""

from weakref import WeakKeyDictionary

from lmexplorer.analysis.markov.stationary import LongRun, long_run
from lmexplorer.figures.markov_long_run import LongRunOptions, stationary
from lmexplorer.gui.views.markov.base import ModelChoice
from lmexplorer.gui.views.page import Page
from lmexplorer.models.base import Model
from lmexplorer.models.ngram.model import NgramModel


class LongRunPage(Page):
    options_type = LongRunOptions
    uses_context = False

    def build(self) -> None:
        self.choice = ModelChoice(self)
        self._solved: WeakKeyDictionary[Model, LongRun] = WeakKeyDictionary()

    def refresh(self) -> None:
        need = "This needs an n-gram model that gives probabilities."
        subjects = self.subjects(lambda model: isinstance(model, NgramModel) and model.normalised, need=need)
        subject, options = self.choice.pick(subjects), self.options

        def show(run: LongRun) -> None:
            self._solved[subject.model] = run
            self.canvas.show_figure(stationary(subject, run, options))

        if subject.model in self._solved:
            show(self._solved[subject.model])
        else:
            self.compute(long_run, subject.model, then=show)
