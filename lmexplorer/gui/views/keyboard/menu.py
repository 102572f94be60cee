"""The typing pane's one menu."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from lmexplorer.gui.widgets.parts import tell, tip
from lmexplorer.topics.keyboard.state import PadOptions
from lmexplorer.topics.labs.transliteration.model import SCRIPTS

if TYPE_CHECKING:
    from lmexplorer.gui.views.keyboard.pane import TypingPane

OWN_SCRIPT = "own"
_KEYS = """Tab takes the first suggestion, and Alt+1 to Alt+5 take any.

The right arrow, at the end of the text, takes all of the grey text.

F2 shows why a word is suggested. Press it again for the next one.

Ctrl+Enter expands a line of word beginnings, such as “I ha reac saf”.

Escape and Shift+Tab leave the pane."""


def _add(
    menu: QMenu, text: str, act: Callable[[], object], about: str = "", ticked: bool | None = None
) -> QAction:
    action = menu.addAction(text.replace("&", "&&"))
    action.setToolTip(tip(about))
    action.setCheckable(ticked is not None)
    action.setChecked(bool(ticked))
    action.triggered.connect(lambda: act())
    return action


class OptionsMenu(QMenu):
    def __init__(self, pane: TypingPane) -> None:
        super().__init__(pane, toolTipsVisible=True)
        self.pane = pane
        self.second, self.script = QMenu("Second model", self), QMenu("Script", self)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        pane, pad = self.pane, self.pane.pad
        for menu in (self, self.second, self.script):
            menu.clear()
        about = "Read each word of this line as the beginning of one: “I ha reac saf”."
        _add(self, "Expand abbreviations\tCtrl+Enter", pane.expand, about).setEnabled(bool(pad.typists))
        _add(self, "Why this suggestion?\tF2", pane.explain_next).setEnabled(bool(pad.typists))
        self.addSeparator()
        others = [
            s.label for s in pane.session.project.named_models(False) if s.label != pane.picker.currentText()
        ]
        second = pane.named_models[1].label if len(pane.named_models) > 1 else ""
        for label in ["", *others]:
            _add(self.second, label or "None", partial(pane.choose, second=label), ticked=label == second)
        self.addMenu(self.second)
        scripts = {
            "": "As typed",
            **{name: name.title() for name in SCRIPTS},
            OWN_SCRIPT: "The one trained in Labs",
        }
        for name, title in scripts.items():
            about = "Type in Latin letters. A space takes the first spelling." * bool(name)
            action = _add(
                self.script, title, partial(pane.set_script, name), about, name == pad.state.get("script", "")
            )
            action.setEnabled(name != OWN_SCRIPT or bool(pane.own_script()))
        self.script.setToolTipsVisible(True)
        self.addMenu(self.script)
        for field in PadOptions.fields().values():
            on = getattr(pad.options, field.name)
            _add(self, field.label, partial(pane.set_options, **{field.name: not on}), field.help, on)
        self.addSeparator()
        _add(self, "Forget what was learned", pane.forget, "The text stays.").setEnabled(bool(pad.learned))
        _add(self, "Reset the counter", pane.reset_counter)
        _add(self, "Keys…", lambda: tell(pane, _KEYS))
