"""Checks that every dependency has a wheel for each system and each Python that we support."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = {
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-pc-windows-msvc": PYTHONS[1:],
    "x86_64-apple-darwin": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    # The last Qt for this glibc is not made for Python 3.14.
    "x86_64-manylinux_2_28": PYTHONS[:-1],
    "x86_64-manylinux_2_34": PYTHONS,
    "aarch64-manylinux_2_39": PYTHONS,
}
OLDEST_MACOS = "13.0"


def problem(system: str, python: str) -> str:
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--python", sys.executable, PROJECT]
    command += [
        "--extra",
        "test",
        "--only-binary",
        ":all:",
        "--python-platform",
        system,
        "--python-version",
        python,
    ]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    return f"{system}, Python {python}:\n{done.stderr}\n" if done.returncode else ""


def main() -> None:
    cases = [(system, python) for system, pythons in SYSTEMS.items() for python in pythons]
    with ThreadPoolExecutor(2) as pool:
        problems = "".join(pool.map(lambda case: problem(*case), cases))
    if problems:
        sys.exit(problems)
    print(f"Every dependency has a wheel, in all {len(cases)} pairs of a system and a Python.")


if __name__ == "__main__":
    main()
