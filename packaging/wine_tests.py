"""Runs the tests on the installer's Windows Python, under Wine 10 or later.

uv run packaging/wine_tests.py [--chroot FOLDER] [--work FOLDER] [pytest's arguments]
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from windows_runtime import ROOT, add_python, add_wheels, matching, require_programs

_WINE = {
    # Wine downloads nothing and opens no debugger. Its own C library lacks functions that NumPy calls.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b",
    "WINEDEBUG": "-all",
    "LC_ALL": "C.UTF-8",
}
_FONTS = "*/noto/NotoSans-*.ttf */noto/NotoSans[BD]e*-Regular.ttf */noto/NotoSansCJK-Regular.ttc"


def windows_name(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def prepare(runtime: Path) -> None:
    """Make the Windows Python, unless one was made from the same pyproject.toml."""
    project, stamp = (ROOT / "pyproject.toml").read_bytes(), runtime / "pyproject.toml"
    if stamp.is_file() and stamp.read_bytes() == project:
        return
    require_programs({"micromamba": "see mamba.readthedocs.io"})
    shutil.rmtree(runtime, ignore_errors=True)
    add_python(runtime)
    add_wheels(runtime, "[test]")
    # The tests take the package from the checkout, and only its version from here.
    shutil.rmtree(runtime / "Lib" / "site-packages" / "lmexplorer")
    stamp.write_bytes(project)


def add_fonts(prefix: Path) -> None:
    """Wine's Fonts folder is empty, so it is given those that the tests use on Linux."""
    folder = prefix / "drive_c" / "windows" / "Fonts"
    folder.mkdir(parents=True, exist_ok=True)
    for font in matching(Path("/usr/share/fonts"), _FONTS):
        if not (folder / font.name).exists():
            shutil.copy(font, folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "--chroot", type=Path, help="a folder for Debian 13, if this system's Wine is too old"
    )
    parser.add_argument("--work", type=Path, default=ROOT / "dist" / "wine", help="where to keep Windows")
    options, pytest_arguments = parser.parse_known_args()
    work = options.work.resolve()
    if options.chroot:
        require_programs({"debootstrap": "sudo apt install debootstrap"})
        enter = [ROOT / "packaging" / "in_wine_chroot", options.chroot.resolve()]
    else:
        require_programs({"wine": "sudo apt install wine wine64"})
        enter = []
    prepare(work / "python")
    add_fonts(work / "prefix")
    variables = {
        "WINEPREFIX": str(work / "prefix"),
        "PYTHONPATH": windows_name(ROOT),
        "NUMBA_CACHE_DIR": windows_name(work / "numba"),
    }
    # The tests use no network, and this system's settings for one may make no sense on Windows.
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("SSL_CERT_", "HF_"))
    }
    command = [*enter, "wine", work / "python" / "python.exe", "-u", "-m", "pytest", *pytest_arguments]
    # Under Wine, Python cannot start with a Linux file for its input or output, so it is given pipes.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=inherited | _WINE | variables, **pipes) as tests:
        while output := tests.stdout.read1():
            os.write(sys.stdout.fileno(), output)
    return tests.returncode


if __name__ == "__main__":
    sys.exit(main())
