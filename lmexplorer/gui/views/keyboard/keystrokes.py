"""What the typing pane's suggestions would save on the corpus's own text."""

from lmexplorer.gui.views.page import BasePage
from lmexplorer.topics.keyboard.keystrokes_figure import KeystrokesOptions, keystrokes


class KeystrokesPage(BasePage[KeystrokesOptions]):
    name = "next-word/keystrokes"
    title = "Keystrokes"
    help = "The share of keystrokes that suggestions would save on the corpus's test text, if it has one."
    uses_context = False

    def refresh(self) -> None:
        self.compute(keystrokes, self.ticked_models(), self.corpus, self.options)
