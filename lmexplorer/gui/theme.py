"""The window's look: light or dark, with ordinary or large type. Call `apply` once the application exists."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from lmexplorer.core.files import bundled
from lmexplorer.figures.palette import DARK, LIGHT, Palette, ink_on, mix

TIGHT, GAP, MARGIN = 4, 8, 12
"""Pixels within a group of controls, between controls, and around a panel."""
_PROJECTOR_SCALE = 1.4


class _Theme(QObject):
    changed = Signal()
    mode = "system"
    large = False
    palette = LIGHT
    font: QFont | None = None
    """The system's own, kept from the first `apply`."""


_theme = _Theme()


def notifier() -> _Theme:
    """Its `changed` fires after the colours or the type have changed."""
    return _theme


def palette() -> Palette:
    """The colours of figures and models."""
    return _theme.palette


def colour(style: int) -> QColor:
    return QColor(_theme.palette.colour(style))


def mode() -> str:
    return _theme.mode


def is_large() -> bool:
    return _theme.large


def icon() -> QIcon:
    return QIcon(str(bundled("resources") / "icon.svg"))


def apply(mode: str | None = None, large: bool | None = None) -> None:
    """Style the application. What is not given stays as it was."""
    _theme.mode = mode or _theme.mode
    _theme.large = _theme.large if large is None else large
    hints = QApplication.styleHints()
    if _theme.font is None:
        _theme.font = QApplication.font()
        QApplication.setStyle("Fusion")
        hints.colorSchemeChanged.connect(_follow_system)
    # This reaches what the system draws, such as title bars.
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    hints.setColorScheme(schemes.get(_theme.mode, Qt.ColorScheme.Unknown))
    _restyle()


def _wanted() -> Palette:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if _theme.mode == "dark" or (_theme.mode == "system" and system_is_dark) else LIGHT


def _follow_system() -> None:
    if _wanted() is not _theme.palette:
        _restyle()


def _restyle() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication) and _theme.font is not None
    base = _theme.palette = _wanted()
    colours = asdict(base) | {
        "window": base.tint(base.muted, 0.07),
        "stripe": base.tint(base.muted, 0.04),
        "hover": base.tint(base.muted, 0.15),
        "border": base.tint(base.muted, 0.3),
        "disabled": base.tint(base.muted, 0.6),
        "selected": base.tint(base.accent, 0.2),
        "on_accent": ink_on(base.accent),
        "deep_accent": mix(base.accent, base.ink, 0.2),
    }
    font = QFont(_theme.font)
    font.setPointSizeF(max(font.pointSizeF(), 10) * (_PROJECTOR_SCALE if _theme.large else 1))
    folder = bundled("resources") / "theme"
    sheet = Template((folder / "theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet("")  # widgets under a style sheet would keep their old font and palette
    app.setPalette(_qt_palette(colours))
    app.setFont(font)
    app.sendPostedEvents(None, QEvent.Type.ApplicationFontChange)
    app.setStyleSheet(
        sheet.substitute(colours, folder=folder.as_posix(), title_size=1.15 * font.pointSizeF())
    )
    _theme.changed.emit()


def _qt_palette(colours: dict[str, str]) -> QPalette:
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    roles = {
        "ink": texts,
        "paper": (role.Base, role.Button, role.ToolTipBase),
        "stripe": (role.AlternateBase,),
        "muted": (role.PlaceholderText,),
        "selected": (role.Highlight,),
        "border": (role.Mid,),
        "accent": (role.Accent, role.Link, role.LinkVisited),
    }
    result = QPalette(QColor(colours["window"]), QColor(colours["window"]))
    for name, painted in roles.items():
        for each in painted:
            result.setColor(each, QColor(colours[name]))
    for each in texts:
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours["disabled"]))
    return result
