"""Puts a folder on the user's PATH, or takes it off: windows_path.py add|remove FOLDER

The installer runs this, because its own strings would cut a long PATH short.
"""

import sys


def changed_path(path: str, action: str, folder: str) -> str:
    entries = path.split(";") if path else []
    others = [entry for entry in entries if entry.casefold() != folder.casefold()]
    return ";".join([*others, folder] if action == "add" else others)


def main(action: str, folder: str) -> None:
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            path, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            path, kind = "", winreg.REG_EXPAND_SZ
        if (changed := changed_path(path, action, folder)) != path:
            winreg.SetValueEx(key, "Path", 0, kind, changed)


if __name__ == "__main__":
    main(*sys.argv[1:])
