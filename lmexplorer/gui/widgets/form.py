"""Forms made from a declaration of settings."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QMenu, QPushButton, QToolButton, QWidget, QWidgetAction

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings
from lmexplorer.gui.widgets.editors import Editor, Line, Tick, editor_for
from lmexplorer.gui.widgets.parts import column, label, row


class _Editors(QWidget):
    """The editors of some settings. `changed` fires for the user's edits, not for `set_settings`."""

    changed = Signal()

    def __init__(self, settings: Settings, hidden: Collection[str], sliders: bool) -> None:
        super().__init__()
        fields = [field for field in settings.fields().values() if field.name not in hidden]
        self.editors = {field.name: editor_for(field, sliders) for field in fields}
        self.set_settings(settings)
        for editor in self.editors.values():
            editor.changed.connect(self.changed)

    def settings(self) -> Any:
        """What is entered. Raises `UserError` if something is out of range."""
        return self._base.replace(**{name: editor.value() for name, editor in self.editors.items()})

    def set_settings(self, settings: Settings) -> None:
        self._base = settings
        self.blockSignals(True)
        for name, editor in self.editors.items():
            editor.set_value(getattr(settings, name))
        self.blockSignals(False)

    def _caption(self, editor: Editor) -> QWidget:
        caption = label("" if isinstance(editor, Tick) else editor.field.label)
        caption.setToolTip(editor.toolTip())
        return caption

    def _panel(self, more: bool) -> QWidget | None:
        editors = [editor for editor in self.editors.values() if editor.field.more == more]
        if not editors:
            return None
        panel = QWidget()
        form = QFormLayout(panel)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for editor in editors:
            form.addRow(self._caption(editor), editor)
        return panel


class SettingsForm(_Editors):
    """A row for each setting, with the rarer ones under "More", and a line for what is wrong."""

    def __init__(self, settings: Settings, hidden: Collection[str] = ()) -> None:
        super().__init__(settings, hidden, sliders=False)
        layout = column()
        self.setLayout(layout)
        if common := self._panel(more=False):
            layout.addWidget(common)
        if more := self._panel(more=True):
            self.more = QToolButton(autoRaise=True, arrowType=Qt.ArrowType.RightArrow)
            self.more.setText("More")
            self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            self.more.clicked.connect(lambda: self._reveal(more))
            layout.addWidget(self.more)
            layout.addWidget(more)
            more.hide()
        self.problem = label(wrap=True)
        self.problem.setProperty("role", "error")
        layout.addWidget(self.problem)
        self.problem.hide()
        self.changed.connect(self._check)

    def _reveal(self, panel: QWidget) -> None:
        self.more.setArrowType(Qt.ArrowType.DownArrow if panel.isHidden() else Qt.ArrowType.RightArrow)
        panel.setVisible(panel.isHidden())

    def _check(self) -> None:
        try:
            self.settings()
            self.problem.clear()
        except UserError as error:
            self.problem.setText(str(error))
        self.problem.setVisible(bool(self.problem.text()))


class SettingsBar(_Editors):
    """The same in one line above a figure: bounded fractions are sliders, and "More" drops down."""

    def __init__(self, settings: Settings, hidden: Collection[str] = ()) -> None:
        super().__init__(settings, hidden, sliders=True)
        layout = row(spacing=14)
        self.setLayout(layout)
        for editor in self.editors.values():
            if editor.field.more:
                continue
            if isinstance(editor, Line):
                editor.control.setClearButtonEnabled(True)
            layout.addLayout(row(editor) if isinstance(editor, Tick) else row(self._caption(editor), editor))
        if more := self._panel(more=True):
            more.setContentsMargins(10, 10, 10, 10)
            self.more, menu = QPushButton("More"), QMenu(self)
            action = QWidgetAction(menu)
            action.setDefaultWidget(more)
            menu.addAction(action)
            self.more.setMenu(menu)
            layout.addWidget(self.more)
