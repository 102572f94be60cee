"""Adds a launcher for this Python's lmexplorer: to the menu on Linux, and to Applications on macOS."""

import plistlib
import re
import shlex
import sys
from pathlib import Path

import platformdirs
from icons import SVG, write_icon

# -P keeps the current folder off Python's path.
COMMAND = [sys.executable, "-P", "-m", "lmexplorer"]


def _desktop_word(word: str) -> str:
    """Quoted for the Exec key, which undoes escapes twice."""
    quoted = '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
    return quoted.replace("\\", "\\\\").replace("%", "%%")


def add_to_menu(data: Path) -> Path:
    entry = data / "applications" / "lmexplorer.desktop"
    entry.parent.mkdir(parents=True, exist_ok=True)
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=lmexplorer",
        "Comment=Explore language models",
        f"Exec={' '.join(map(_desktop_word, COMMAND))} %f",
        f"Icon={SVG}",
        "Categories=Education;Languages;",
        "StartupWMClass=lmexplorer",
    ]
    entry.write_text("\n".join(lines) + "\n", "utf-8")
    return entry


def add_to_applications(applications: Path) -> Path:
    contents = applications / "lmexplorer.app" / "Contents"
    for folder in ("MacOS", "Resources"):
        (contents / folder).mkdir(parents=True, exist_ok=True)
    script = contents / "MacOS" / "lmexplorer"
    script.write_text(f"#!/bin/sh\ncd\nexec {shlex.join(COMMAND)}\n", "utf-8")
    script.chmod(0o755)
    write_icon(contents / "Resources" / "lmexplorer.icns")
    facts = {
        "CFBundleName": "lmexplorer",
        "CFBundleIdentifier": "lmexplorer.launcher",
        "CFBundleExecutable": "lmexplorer",
        "CFBundleIconFile": "lmexplorer.icns",
        "CFBundlePackageType": "APPL",
        # Or macOS would run a script as an Intel program.
        "LSArchitecturePriority": ["arm64", "x86_64"],
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(facts))
    return contents.parent


def main() -> None:
    if sys.platform == "win32":
        sys.exit(
            "On Windows, use the installer, or make a shortcut to .venv\\Scripts\\lmexplorer-window.exe."
        )
    if sys.platform == "darwin":
        launcher = add_to_applications(Path.home() / "Applications")
    else:
        launcher = add_to_menu(platformdirs.user_data_path())
    print(f"Added {launcher}. To remove it, delete it.")


if __name__ == "__main__":
    main()
