"""Forms made from a declaration of settings."""

from collections.abc import Collection
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QMenu, QPushButton, QToolButton, QWidget, QWidgetAction

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings
from lmexplorer.gui.widgets.editors import CheckBoxEditor, LineEditor, SettingEditor, editor_for
from lmexplorer.gui.widgets.parts import column, label, row, tip


def _is_default(editor: SettingEditor) -> bool:
    try:
        return bool(editor.field.parse(editor.value()) == editor.field.default)
    except UserError:
        return False


class _Rows(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)


class _SettingsWidget(QWidget):
    """The editors of some settings. `changed` fires for the user's edits, not for `set_settings`."""

    changed = Signal()
    edited = Signal(str)
    """The same, with the setting's name. An editor's own `changed` also fires when a project is restored."""

    def __init__(self, settings: Settings, hidden: Collection[str], sliders: bool) -> None:
        super().__init__()
        fields = [field for field in settings.fields().values() if field.name not in hidden]
        self.editors = {field.name: editor_for(field, sliders) for field in fields}
        self.chosen: set[str] = set()
        """The settings that the user has set, which `suggest` leaves alone."""
        self._show_values(settings)
        for name, editor in self.editors.items():
            editor.changed.connect(partial(self._edited, name))

    def settings(self) -> Any:
        """What is entered. Raises `UserError` if something is out of range."""
        return self._base.replace(**{name: editor.value() for name, editor in self.editors.items()})

    def set_settings(self, settings: Settings) -> None:
        self._show_values(settings)
        self._show_changes()

    def suggest(self, settings: Settings) -> None:
        """Show these settings, except where the user has set another value."""
        self._show_values(settings, keep=self.chosen)
        self._show_changes()

    def set_chosen(self, settings: Settings, usual: Settings) -> None:
        """Show these settings, and take those that differ from `usual` to be the user's choice."""
        self.chosen = {name for name in self.editors if getattr(settings, name) != getattr(usual, name)}
        self.set_settings(settings)

    def _show_values(self, settings: Settings, keep: Collection[str] = ()) -> None:
        self._base = settings
        self.blockSignals(True)
        for name, editor in self.editors.items():
            if name not in keep:
                editor.set_value(getattr(settings, name))
        self.blockSignals(False)

    def _edited(self, name: str) -> None:
        if not self.signalsBlocked():
            self.chosen.add(name)
            self.edited.emit(name)
            self.changed.emit()

    def _under_more(self) -> list[SettingEditor]:
        return [editor for editor in self.editors.values() if editor.field.more]

    def _show_changes(self) -> None:
        """Keep in sight that a setting under "More" is not at its default."""
        raise NotImplementedError

    def _caption(self, editor: SettingEditor) -> QWidget:
        caption = label("" if isinstance(editor, CheckBoxEditor) else editor.field.label)
        caption.setToolTip(editor.toolTip())
        return caption

    def _panel(self, more: bool) -> "_Rows | None":
        editors = [editor for editor in self.editors.values() if editor.field.more == more]
        if not editors:
            return None
        panel = _Rows()
        for editor in editors:
            panel.form.addRow(self._caption(editor), editor)
        return panel


class SettingsForm(_SettingsWidget):
    """A row for each setting, and a line for what is wrong. "More" hides rarer ones at their default."""

    def __init__(self, settings: Settings, hidden: Collection[str] = ()) -> None:
        super().__init__(settings, hidden, sliders=False)
        layout = column()
        self.setLayout(layout)
        if common := self._panel(more=False):
            layout.addWidget(common)
        self._expanded = False
        self._more_rows = self._panel(more=True)
        if self._more_rows:
            self.more = QToolButton(autoRaise=True, arrowType=Qt.ArrowType.RightArrow)
            self.more.setText("More")
            self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            self.more.clicked.connect(self._toggle_more)
            layout.addWidget(self.more)
            layout.addWidget(self._more_rows)
            self._show_changes()
        self.problem = label(wrap=True)
        self.problem.setProperty("role", "error")
        layout.addWidget(self.problem)
        self.problem.hide()
        self.changed.connect(self._check)

    def _toggle_more(self) -> None:
        self._expanded = not self._expanded
        self.more.setArrowType(Qt.ArrowType.DownArrow if self._expanded else Qt.ArrowType.RightArrow)
        self._show_changes()

    def _show_changes(self) -> None:
        if self._more_rows:
            shown = [editor for editor in self._under_more() if self._expanded or not _is_default(editor)]
            for editor in self._under_more():
                self._more_rows.form.setRowVisible(editor, editor in shown)
            self._more_rows.setVisible(bool(shown))

    def _check(self) -> None:
        try:
            self.settings()
            self.problem.clear()
        except UserError as error:
            self.problem.setText(str(error))
        self.problem.setVisible(bool(self.problem.text()))


class SettingsBar(_SettingsWidget):
    """The same in one line above a figure: bounded fractions are sliders, and "More" drops down."""

    def __init__(self, settings: Settings, hidden: Collection[str] = ()) -> None:
        super().__init__(settings, hidden, sliders=True)
        layout = row(spacing=14)
        self.setLayout(layout)
        self._parts: dict[str, list[QWidget]] = {}
        self.unused: set[str] = set()
        """The settings that `show_only` has left out."""
        for name, editor in self.editors.items():
            if editor.field.more:
                continue
            if isinstance(editor, LineEditor):
                editor.control.setClearButtonEnabled(True)
            self._parts[name] = (
                [editor] if isinstance(editor, CheckBoxEditor) else [self._caption(editor), editor]
            )
            layout.addLayout(row(*self._parts[name]))
        if more := self._panel(more=True):
            more.setContentsMargins(10, 10, 10, 10)
            self.more, menu = QPushButton("More"), QMenu(self)
            action = QWidgetAction(menu)
            action.setDefaultWidget(more)
            menu.addAction(action)
            self.more.setMenu(menu)
            layout.addWidget(self.more)
            self.changed.connect(self._show_changes)
            self._show_changes()

    def show_only(self, names: Collection[str]) -> None:
        """Hide the other settings, which keep their values. "More" stays if any of its own is named."""
        # Those to be hidden come first: a moment with both sets in sight would widen the window.
        for name in sorted(self._parts, key=lambda name: name in names):
            for part in self._parts[name]:
                part.setVisible(name in names)
        if editors := self._under_more():
            self.more.setVisible(any(editor.field.name in names for editor in editors))
        self.unused = self.editors.keys() - set(names)

    def _show_changes(self) -> None:
        if editors := self._under_more():
            changed = [editor.field.label for editor in editors if not _is_default(editor)]
            self.more.setText(f"More ({len(changed)} changed)" if changed else "More")
            self.more.setToolTip(tip(", ".join(changed)))
