"""What the typing pane's suggestions would save on the corpus's own text."""

from lmexplorer.figures.spec import Plot
from lmexplorer.gui.views.page import BasePage
from lmexplorer.topics.keyboard.keystrokes_figure import KeystrokesOptions, keystrokes


class KeystrokesPage(BasePage[KeystrokesOptions]):
    name = "next-word/keystrokes"
    title = "Keystrokes"
    uses_context = False

    def refresh(self) -> None:
        named_models = self.ticked_models()
        self.require_corpus()
        # All type the same text, which is that of the current corpus if it has a ticked model.
        corpus = self.model_corpus = self.session.project.ticked_readings()[0].origin.corpus
        self.compute(keystrokes, named_models, corpus, self.options, then=self._show, partial=self._show)

    def _show(self, plot: Plot) -> None:
        self.keep_figure()
        self.canvas.show_figure(plot)
