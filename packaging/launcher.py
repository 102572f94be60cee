"""Adds a launcher for this Python's lmexplorer: to the menu on Linux, and to Applications on macOS."""

import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
from icons import SVG, write_icon

# -P keeps the current folder off Python's path.
COMMAND = [sys.executable, "-P", "-m", "lmexplorer"]
# What opens by double click, by extension.
FILE_TYPES = {"lmxp": "project", "lmxl": "lesson"}


def _desktop_word(word: str) -> str:
    """Quoted for the Exec key, which undoes escapes twice."""
    quoted = '"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"'
    return quoted.replace("\\", "\\\\").replace("%", "%%")


def _media_type(kind: str) -> str:
    return f"application/x-lmexplorer-{kind}"


def add_file_types(data: Path) -> Path:
    """Tell a Linux desktop which files are ours, and that the menu's entry opens them."""
    package = data / "mime" / "packages" / "lmexplorer.xml"
    package.parent.mkdir(parents=True, exist_ok=True)
    lines = [
        '<?xml version="1.0"?>',
        '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">',
    ]
    for extension, kind in FILE_TYPES.items():
        lines += [
            f'  <mime-type type="{_media_type(kind)}">',
            f"    <comment>lmexplorer {kind}</comment>",
            f'    <glob pattern="*.{extension}"/>',
            "  </mime-type>",
        ]
    package.write_text("\n".join([*lines, "</mime-info>", ""]), "utf-8")
    for program, folder in [("update-mime-database", "mime"), ("update-desktop-database", "applications")]:
        if shutil.which(program):
            subprocess.run([program, data / folder], check=False)
    return package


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
        f"MimeType={';'.join(map(_media_type, FILE_TYPES.values()))};",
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
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": f"lmexplorer {kind}",
                "CFBundleTypeExtensions": [extension],
                "CFBundleTypeIconFile": "lmexplorer.icns",
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
            }
            for extension, kind in FILE_TYPES.items()
        ],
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
        print(f"Added {add_to_applications(Path.home() / 'Applications')}. To remove it, delete it.")
    else:
        data = platformdirs.user_data_path()
        print(f"Added {add_to_menu(data)} and {add_file_types(data)}. To remove them, delete them.")


if __name__ == "__main__":
    main()
