"""The typing pane's one menu."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.views.keyboard.keys import modifier_name
from lmexplorer.gui.widgets.parts import tell, tip
from lmexplorer.project.session import Session
from lmexplorer.topics.keyboard.state import TypingOptions, TypingState
from lmexplorer.topics.labs.transliteration.model import SCRIPTS, Transliterator
from lmexplorer.topics.named_model import NamedModel

OWN_SCRIPT = "own"
_KEYS = """Tab takes the first suggestion, and {key}+1 to {key}+5 take any.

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


class TypingControls(Protocol):
    """What the menu shows and changes."""

    session: Session
    state: TypingState
    named_models: list[NamedModel]

    def choose(self, **labels: str) -> None: ...
    def set_script(self, name: str) -> None: ...
    def own_script(self) -> Transliterator | None: ...
    def set_options(self, **changes: bool) -> None: ...
    def forget(self) -> None: ...
    def reset_counter(self) -> None: ...
    def explain_next(self) -> None: ...
    def expand(self) -> None: ...


class TypingMenu(QMenu):
    def __init__(self, pane: TypingControls, parent: QWidget) -> None:
        super().__init__(parent, toolTipsVisible=True)
        self.pane = pane
        self.second, self.script = QMenu("Second model", self), QMenu("Script", self)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        pane, state = self.pane, self.pane.state
        for menu in (self, self.second, self.script):
            menu.clear()
        about = "Read each word of this line as the beginning of one: “I ha reac saf”."
        _add(self, with_native_keys("Expand abbreviations\tCtrl+Enter"), pane.expand, about).setEnabled(
            bool(state.suggesters)
        )
        _add(self, "Why this suggestion?\tF2", pane.explain_next).setEnabled(bool(state.suggesters))
        self.addSeparator()
        first = pane.named_models[0].label if pane.named_models else ""
        trained = pane.session.project.named_models(ticked_only=False)
        others = [each.label for each in trained if each.label != first]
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
            about = "Type in Latin letters. A space takes the first spelling." if name else ""
            action = _add(
                self.script,
                title,
                partial(pane.set_script, name),
                about,
                name == state.saved.get("script", ""),
            )
            action.setEnabled(name != OWN_SCRIPT or bool(pane.own_script()))
        self.script.setToolTipsVisible(True)
        self.addMenu(self.script)
        for field in TypingOptions.fields().values():
            on = getattr(state.options, field.name)
            _add(self, field.label, partial(pane.set_options, **{field.name: not on}), field.help, on)
        self.addSeparator()
        _add(self, "Forget what was learned", pane.forget, "The text stays.").setEnabled(
            bool(state.learned.tokens)
        )
        _add(self, "Reset the counter", pane.reset_counter)
        _add(
            self,
            "Keys…",
            lambda: tell(self.parentWidget() or self, with_native_keys(_KEYS).format(key=modifier_name())),
        )
