"""Installs what lmexplorer needs, saying what that is, and runs it. It needs only Python.

    python3 start.py [FILE | COMMAND ...]    opens the window, or runs one of lmexplorer's commands
    python3 start.py --test [OPTIONS]        runs the tests on all cores; the options are pytest's
    python3 start.py --launcher              adds lmexplorer to the menu or to Applications

Python packages go into .venv, beside this file. On Debian and Ubuntu, apt installs what the system lacks.
"""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# By the file that each provides, since the names of packages change between releases.
QT_LIBRARIES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
}
WINDOW_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
FONTS = {
    "truetype/noto/NotoSansBengali-Regular.ttf": "fonts-noto-core",
    "opentype/noto/NotoSansCJK-Regular.ttc": "fonts-noto-cjk",
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: object) -> None:
    """One step of installing. Its output stays out of that of a command, which may be going to a file."""
    words = [str(word) for word in command]
    if subprocess.call(words, stdout=sys.stderr):
        sys.exit(f"This step failed: {' '.join(words)}")


def can_load(library: str) -> bool:
    import ctypes

    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_system_packages(libraries: dict, fonts: dict) -> list:
    missing = [package for library, package in libraries.items() if not can_load(library)]
    missing += [package for font, package in fonts.items() if not Path("/usr/share/fonts", font).exists()]
    if not find_spec("ensurepip"):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if not Path("/etc/ssl/certs/ca-certificates.crt").exists():
        missing.append("ca-certificates")
    return missing


def install_system_packages(packages: list) -> None:
    """If that fails we go on: the program may do without them, and says so where it cannot."""
    say(f"lmexplorer needs these system packages, and asks apt to install them: {' '.join(packages)}")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if os.geteuid() != 0 and shutil.which("sudo"):
        apt.insert(0, "sudo")
    subprocess.call([*apt, "update"], stdout=subprocess.DEVNULL)
    if subprocess.call(
        [*apt, "install", "-y", "--no-install-recommends", *packages], stdout=subprocess.DEVNULL
    ):
        say(f"They were not installed. An administrator can run: apt install {' '.join(packages)}")


def install_python_packages(for_tests: bool) -> None:
    """Does nothing if they were installed from the same pyproject.toml, in the same folder."""
    import tomllib

    project = (ROOT / "pyproject.toml").read_text("utf-8")
    stamp = ENVIRONMENT / ("installed-for-tests.txt" if for_tests else "installed.txt")
    if PYTHON.exists() and stamp.exists() and stamp.read_text("utf-8") == f"{ROOT}\n{project}":
        return
    say(f"Installing the Python packages that pyproject.toml lists into {ENVIRONMENT} (about 1 GB).")
    if not PYTHON.exists():
        run(sys.executable, "-m", "venv", "--clear", "--without-pip", ENVIRONMENT)
    if subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        run(PYTHON, "-m", "ensurepip")
    wanted = ["--editable", f"{ROOT}[test]" if for_tests else ROOT]
    if for_tests:
        tools = tomllib.loads(project)["dependency-groups"]["dev"]
        wanted += [tool for tool in tools if not tool.startswith("lmexplorer")]
    # With wheels only, pip takes the newest version that this very system can run, and needs no compiler.
    run(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary", ":all:", *wanted)
    for done in (stamp, ENVIRONMENT / "installed.txt"):
        done.write_text(f"{ROOT}\n{project}", "utf-8")


def main(arguments: list) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        sys.exit(f"lmexplorer needs Python 3.11 to 3.14, and this is {sys.version.split()[0]}.")
    first = arguments[0] if arguments else ""
    if first == "--test":
        libraries, fonts = QT_LIBRARIES, FONTS
        command = [
            "-m",
            "pytest",
            "--numprocesses=logical",
            "--maxprocesses=8",
            "--dist=worksteal",
            *arguments[1:],
        ]
        os.chdir(ROOT)
    else:
        # The window opens without the fonts, so it asks for them only once.
        libraries, fonts = {**QT_LIBRARIES, **WINDOW_LIBRARIES}, {} if PYTHON.exists() else FONTS
        command = ["-P", "-m", "lmexplorer", *arguments]
    if first == "--launcher":
        command = [str(ROOT / "packaging" / "launcher.py")]
    if Path("/etc/debian_version").exists() and (missing := missing_system_packages(libraries, fonts)):
        install_system_packages(missing)
    install_python_packages(for_tests=first == "--test")
    if os.name == "nt":
        return subprocess.call([PYTHON, *command])
    os.execv(PYTHON, [str(PYTHON), *command])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
