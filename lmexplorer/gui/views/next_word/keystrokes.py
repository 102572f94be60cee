"""What the typing pane's suggestions would save on held-out text."""

from lmexplorer.figures.keystrokes import KeystrokesOptions, keystrokes
from lmexplorer.gui.views.page import Page


class KeystrokesPage(Page):
    options_type = KeystrokesOptions
    uses_context = False

    def refresh(self) -> None:
        self.compute(keystrokes, self.subjects(), self.corpus, self.options)
