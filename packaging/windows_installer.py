"""Builds dist/lmexplorer-VERSION-setup.exe, on Debian or Ubuntu: uv run packaging/windows_installer.py"""

import shutil
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from icons import write_icon
from windows_licences import write_licences
from windows_runtime import ROOT, add_python, add_wheels, require_programs, run

MOST_MEGABYTES = 200
# -I keeps out the current folder, the user's own packages and PYTHON* variables.
_COMMAND = '@"%~dp0..\\runtime\\python.exe" -I -m lmexplorer %*\n'


def stage(folder: Path) -> None:
    """Lay out the files as they will be installed."""
    runtime = folder / "runtime"
    add_python(runtime)
    add_wheels(runtime)
    write_licences(runtime, folder / "licences")
    shutil.rmtree(runtime / "conda-meta")
    write_icon(folder / "lmexplorer.ico")
    (folder / "lmexplorer.cmd").write_text(_COMMAND, "ascii", newline="\r\n")
    shutil.copy(ROOT / "packaging" / "windows_path.py", runtime)


def main() -> None:
    require_programs({"micromamba": "see mamba.readthedocs.io", "makensis": "sudo apt install nsis"})
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    installer = ROOT / "dist" / f"lmexplorer-{version}-setup.exe"
    installer.parent.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        print("Fetching Python and the wheels", flush=True)
        stage(Path(folder))
        print("Compressing, which takes a few minutes", flush=True)
        definitions = [f"-DVERSION={version}", f"-DFILES={folder}", f"-DINSTALLER={installer}"]
        run("makensis", "-V2", "-WX", *definitions, "packaging/windows_installer.nsi")
    megabytes = installer.stat().st_size / 1e6
    print(f"{installer}: {megabytes:.0f} MB")
    if megabytes > MOST_MEGABYTES:
        sys.exit(f"That is over {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
