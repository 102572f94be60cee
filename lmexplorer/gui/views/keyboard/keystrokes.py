"""What the typing pane's suggestions would save on held-out text."""

from lmexplorer.gui.views.page import BasePage
from lmexplorer.topics.keyboard.keystrokes_figure import KeystrokesOptions, keystrokes


class KeystrokesPage(BasePage[KeystrokesOptions]):
    name = "next-word/keystrokes"
    title = "Keystrokes"
    help = (
        "The share of keystrokes that the typing pane would save on held-out text, for each number of "
        "suggestions."
    )
    uses_context = False

    def refresh(self) -> None:
        self.compute(keystrokes, self.ticked_models(), self.corpus, self.options)
