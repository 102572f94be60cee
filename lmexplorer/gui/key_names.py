"""Shortcuts on macOS. Everywhere else in the program they are written as on Windows and Linux."""

import re
import sys

_TAKEN_BY_MACOS = {"Ctrl+M": "Ctrl+Shift+M", "F11": "Ctrl+Shift+L"}
"""Cmd+M minimises the window, and F11 shows the desktop."""


def shortcut(keys: str) -> str:
    """The keys to give Qt, which itself takes Ctrl for Command on a Mac."""
    return _TAKEN_BY_MACOS.get(keys, keys) if sys.platform == "darwin" else keys


def with_native_keys(text: str) -> str:
    """A text whose shortcuts are named as on this system's keyboard."""
    if sys.platform != "darwin":
        return text
    return re.sub(r"\b(Ctrl\+\w+|F11)\b", lambda keys: shortcut(keys[0]).replace("Ctrl", "Cmd"), text)
