"""The typing pane: the text, the suggestions, and how they reach the rest of the window."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QToolButton, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.services import Services
from lmexplorer.gui.views.keyboard.editor import TypingEditor
from lmexplorer.gui.views.keyboard.keys import chosen_suggestion, holds_only, types_character
from lmexplorer.gui.views.keyboard.menu import OWN_SCRIPT, TypingMenu
from lmexplorer.gui.views.keyboard.strip import SuggestionStrip
from lmexplorer.gui.widgets.parts import ElidedLabel, column, row, tip
from lmexplorer.gui.widgets.pickers import ModelPicker
from lmexplorer.models.explaining.working import Working
from lmexplorer.topics.keyboard.abbreviations import expand
from lmexplorer.topics.keyboard.state import TypingState
from lmexplorer.topics.keyboard.suggester import TextEdit
from lmexplorer.topics.keyboard.surprisal import WordSurprisal, word_surprisals
from lmexplorer.topics.labs.transliteration.model import SCRIPTS, Transliterator, for_script
from lmexplorer.topics.named_model import NamedModel

_PAUSE_MS = 250
_Key, _Modifier = Qt.Key, Qt.KeyboardModifier


class _SuggestionWorking(NamedTuple):
    named_model: NamedModel
    working: Callable[[], Working]


class TypingPane(QWidget):
    suggestions_changed = Signal()
    """Emitted by the thread of a slow model."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.session = services, services.session
        self.state = TypingState({})
        self.named_models: list[NamedModel] = []
        self._explained, self._cursor_moved = -1, False
        self.editor = TypingEditor(self._key)
        self.setFocusProxy(self.editor)
        self.strips = [SuggestionStrip(numbered=True), SuggestionStrip(numbered=False)]
        self.picker = ModelPicker("Which model makes the suggestions.", lambda: self.state.saved)
        self.counter = ElidedLabel(quiet=True)
        self.counter.setToolTip(tip("The characters that you have entered, less the keys that you pressed."))
        self.options = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.options.setText("Options")
        self.options.setToolTip(tip("A second model, other scripts, learning, colours and keys."))
        self.options.setMenu(TypingMenu(self, self))
        side = column(self.picker, row(self.counter, self.options, spacing=0), None, spacing=2)
        top = row(self.editor, side)
        top.setStretch(0, 1)
        body = column(top, *self.strips, spacing=theme.TIGHT)
        body.setContentsMargins(theme.GAP, 2, theme.GAP, 2)
        self.setLayout(body)

        # Whatever can wait does so until the user pauses, and whatever is slow runs in a worker.
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._paused)
        self._shading, self._expanding, self._scripting = (services.jobs.runner(self) for _ in range(3))
        for strip in self.strips:
            strip.taken.connect(self._take)
            strip.asked.connect(
                lambda named_model, offer: services.explain.emit(
                    _SuggestionWorking(named_model, offer.working)
                )
            )
        self.suggestions_changed.connect(self._show_suggestions, Qt.ConnectionType.QueuedConnection)
        self.editor.moved.connect(self._moved)
        self.editor.verticalScrollBar().valueChanged.connect(lambda: self._pause.start())
        self.picker.picked.connect(self.choose)
        theme.notifier().changed.connect(self._pause.start)
        self.session.shelf_changed.connect(self._use_models)
        self.session.project_changed.connect(self._restore)
        self._restore()

    def sizeHint(self) -> QSize:
        return QSize(700, super().sizeHint().height())

    def choose(self, **labels: str) -> None:
        """Set the `model` or the `second` one."""
        self.state.saved.update(labels)
        self._use_models()
        self.editor.setFocus()

    def set_script(self, name: str) -> None:
        """One of `SCRIPTS`, `OWN_SCRIPT`, or "" for none."""

        def use(script: Transliterator | None) -> None:
            self.state.saved["script"], self.state.script = name if script else "", script
            self._use_models()

        self._scripting.cancel()
        if name in SCRIPTS:
            self._scripting.run(for_script, name, done=use, failed=self.services.status.emit)
        else:
            use(self.own_script() if name == OWN_SCRIPT else None)

    def own_script(self) -> Transliterator | None:
        from lmexplorer.topics.labs.plans import TransliterationPlan  # it brings every lab

        runs = [run for run in self.session.experiments.of_type(TransliterationPlan) if run.points]
        return runs[-1].points[0].model if runs else None

    def set_options(self, **changes: bool) -> None:
        self.state.set_options(**changes)
        self._show()

    def forget(self) -> None:
        self.state.learned.clear()
        self.session.touch()
        self._show()

    def reset_counter(self) -> None:
        self.state.reset_counter()
        self._show()

    def explain_next(self) -> None:
        self._explained = (self._explained + 1) % max(len(self.strips[0].suggestions), 1)
        self.strips[0].ask(self._explained)

    def expand(self) -> None:
        learned, before, line = self.state.abbreviated()

        def done(expanded: str) -> None:
            self.editor.apply(TextEdit(len(line), expanded))

        model, say = self.named_models[0].model, self.services.status.emit
        self._expanding.run(expand, model, learned, before, line, done=done, failed=say)

    def _restore(self) -> None:
        self.state = TypingState(self.session.view_state("typing"), self._model_answered)
        self.named_models = []
        self._expanding.cancel()
        self.editor.load(self.state.text)
        self._cursor_moved = False
        self._use_models()
        self.set_script(self.state.saved.get("script", ""))

    def _use_models(self) -> None:
        trained, saved = self.session.project.named_models(ticked_only=False), self.state.saved
        ticked = [each.label for each in self.session.project.named_models()]
        self.picker.setEnabled(bool(trained))
        self.picker.setPlaceholderText("No model is ready")
        self.named_models = [self.picker.pick(trained, usual=next(iter(ticked), ""))] if trained else []
        if not trained:
            self.picker.clear()
        self.named_models += [
            s for s in trained if s.label == saved.get("second") and s is not self.named_models[0]
        ]
        self.state.use([named_model.model for named_model in self.named_models])
        self.strips[1].setVisible(len(self.named_models) > 1)
        self._show()

    def _moved(self, typed: bool) -> None:
        before, after = self.editor.around()
        if not typed and (before, before + after) == (self.state.before, self.state.text):
            return
        self._cursor_moved = True
        # Their answers would be about text that is no longer there.
        self._expanding.cancel()
        self._shading.cancel()
        old = self.state.text
        if self.state.move(before + after, before, typed):
            self._forget_deleted_context(old)
            self.session.touch()
        self._show()

    def _forget_deleted_context(self, old_text: str) -> None:
        """The views' context is saved too, so it must not outlive the words that it was copied from."""
        context = self.session.project.context
        if self.state.saved.get("followed") and context in old_text and context not in self.state.text:
            following = self.state.options.follow and self.state.suggesters
            self.session.set_context(self.state.sentence() if following else "")

    def _model_answered(self) -> None:
        with suppress(RuntimeError):  # the window has closed meanwhile
            self.suggestions_changed.emit()

    def _show(self) -> None:
        self._show_suggestions()
        self.counter.setText(self.state.counter())
        self._explained = -1
        self._pause.start()

    def _show_suggestions(self) -> None:
        offers = self.state.suggestions()
        self.strips[0].offer(None)
        for strip, named_model, suggestions in zip(self.strips, self.named_models, offers, strict=False):
            strip.offer(named_model, suggestions)
        self.editor.set_ghost(self.state.ghost(offers[0][0]) if offers and offers[0] else "")

    def _paused(self) -> None:
        state = self.state
        if state.options.follow and state.suggesters and self._cursor_moved:
            state.saved["followed"] = True
            self.session.set_context(state.sentence())
        self._cursor_moved = False
        if not (
            state.options.shade and state.text and self.named_models and self.named_models[0].model.normalised
        ):
            self._shading.cancel()
            self.editor.shade([])
            return

        def done(found: list[WordSurprisal]) -> None:
            self.editor.shade([word for word in found if word.stop != len(state.before)])

        arguments = self.named_models[0].model, state.text, *self.editor.in_sight()
        self._shading.run(word_surprisals, *arguments, done=done, failed=self.services.status.emit)

    def _take(self, words: str) -> None:
        self.editor.apply(self.state.suggesters[0].take(words, self.state.after))
        self.editor.setFocus()

    def _key(self, event: QKeyEvent) -> bool:
        """Returns whether the key has been dealt with. Otherwise the editor gets it."""
        key, modifiers, strip = event.key(), event.modifiers(), self.strips[0]
        plain = holds_only(event, _Modifier.NoModifier, perhaps=_Modifier.KeypadModifier)
        if key == _Key.Key_Escape:
            return self.editor.focusNextChild()
        if not self.state.suggesters:
            return False
        suggester = self.state.suggesters[0]
        if key == _Key.Key_Tab and plain:
            strip.take(0)
        elif (chosen := chosen_suggestion(event)) is not None:
            strip.take(chosen)
        elif key == _Key.Key_Right and plain and self.editor.ghost and not self.state.after:
            self._take(suggester.phrase(strip.suggestions[0]))
        elif key == _Key.Key_F2:
            self.explain_next()
        elif key in (_Key.Key_Return, _Key.Key_Enter) and modifiers & _Modifier.ControlModifier:
            self.expand()
        elif types_character(event) and (edit := suggester.press(event.text())):
            self.editor.apply(edit)
        else:
            return False
        return True
