"""The stationary distribution and the entropy rate."""

from typing import cast
from weakref import WeakKeyDictionary

from lmexplorer.gui.views.markov.base import ModelChoice
from lmexplorer.gui.views.page import BasePage
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.topics.markov.long_run_figure import LongRunOptions, stationary
from lmexplorer.topics.markov.stationary import LongRun, long_run


class LongRunPage(BasePage[LongRunOptions]):
    name = "markov/long-run"
    title = "Long run"
    shows_corpus = False
    uses_context = False

    def build(self) -> None:
        self.choice = ModelChoice(self)
        self._solved: WeakKeyDictionary[Model, LongRun] = WeakKeyDictionary()

    def refresh(self) -> None:
        need = "This needs an n-gram model that gives probabilities."
        named_models = self.ticked_models(
            lambda model: isinstance(model, HasNgrams) and model.normalised, need=need
        )
        named_model, options = self.choice.pick(named_models), self.options
        self.model_corpus = named_model.corpus

        def show(run: LongRun) -> None:
            self._solved[named_model.model] = run
            self.canvas.show_figure(stationary(named_model, run, options))

        if named_model.model in self._solved:
            show(self._solved[named_model.model])
        else:
            self.compute(long_run, cast(HasNgrams, named_model.model), then=show)
