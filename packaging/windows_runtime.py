"""A folder with a real Windows Python and our wheels, put together on Linux.

A freezer such as PyInstaller would break spawned workers and Numba's cache.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
PYTHON = "3.13"
# Later ones need Windows' own ICU library, which Wine 10 lacks, so they could not be tried.
QT = "PySide6-Essentials<6.10"
UV = [sys.executable, "-m", "uv"]

_UNUSED_PYTHON = (
    "bin etc include libs Library Scripts share Tools *.pdb Lib/site-packages/* Lib/ensurepip Lib/idlelib "
    "Lib/test Lib/tkinter Lib/turtledemo DLLs/*.pdb DLLs/_test* DLLs/_tkinter* tcl*.dll tk*.dll"
)
# pyqtgraph imports the two OpenGL modules, and QtTest.
_QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")
_QT_OTHER_FILES = "*.py pyside6.abi3.dll msvcp* vcruntime* concrt* support"
_QT_PLUGINS = (
    "platforms/qwindows.dll platforms/qoffscreen.dll styles/* iconengines/qsvgicon.dll "
    "imageformats/qsvg.dll imageformats/qico.dll"
)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT)


def require_programs(advice: dict[str, str]) -> None:
    if missing := [f"{name} is needed: {how}" for name, how in advice.items() if not shutil.which(name)]:
        sys.exit("\n".join(missing))


def matching(folder: Path, patterns: str) -> set[Path]:
    return {path for pattern in patterns.split() for path in folder.glob(pattern)}


def remove(paths: set[Path]) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def site_packages(folder: Path) -> Path:
    return folder / "Lib" / "site-packages"


def add_python(folder: Path) -> None:
    """conda-forge's build, which brings the C and C++ runtimes with it."""
    options = ["--quiet", "--yes", "--always-copy", "--platform", "win-64", "--channel", "conda-forge"]
    run("micromamba", "create", *options, "--prefix", folder, f"python={PYTHON}")
    # Beside python.exe they are found without an activated environment.
    for library in folder.glob("Library/bin/*.dll"):
        library.replace(folder / library.name)
    remove(matching(folder, _UNUSED_PYTHON) | matching(folder, "lib") | matching(folder, "**/__pycache__"))


def add_wheels(folder: Path, extras: str = "") -> None:
    """Ours and those that it depends on. `extras` is such as "[test]"."""
    system = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    options = ["--quiet", "--only-binary", ":all:", "--link-mode", "copy", "--python", sys.executable]
    with TemporaryDirectory() as built:
        run(*UV, "build", "--quiet", "--wheel", "--python", sys.executable, "--out-dir", built)
        (wheel,) = Path(built).glob("*.whl")
        run(
            *UV,
            "pip",
            "install",
            *options,
            *system,
            "--target",
            site_packages(folder),
            QT,
            f"{wheel}{extras}",
        )
    # The scripts in bin are for Linux, and direct_url.json names the builder's own folder.
    unused = (
        "bin *.dist-info/direct_url.json scipy/**/tests numba/**/tests matplotlib/tests networkx/**/tests"
    )
    remove(matching(site_packages(folder), f"{unused} pyqtgraph/examples **/*.pyi **/*.lib"))
    _trim_qt(site_packages(folder) / "PySide6")


def _trim_qt(qt: Path) -> None:
    modules = " ".join(f"Qt{name}.pyd Qt6{name}.dll" for name in _QT_MODULES)
    remove(matching(qt, "*") - matching(qt, f"{modules} {_QT_OTHER_FILES} plugins"))
    remove(matching(qt / "plugins", "*/*") - matching(qt / "plugins", _QT_PLUGINS))
