"""Timing things side by side, and the lines that report it."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

LMEXPLORER = (sys.executable, "-m", "lmexplorer")
# A child's peak starts at its parent's size, so a small process stands between.
_WATCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", usage.ru_maxrss, file=sys.stderr)
sys.exit(bool(status))
"""


class Skipped(Exception):
    """A peer or a data set is not installed."""


def need_module(name):
    if not find_spec(name):
        raise Skipped(f"the module {name} is not installed")


def peer_python(module: str) -> str:
    """An interpreter that has a heavy peer: the one that LMEXPLORER_PEER_PYTHON names, or else this one."""
    python = os.environ.get("LMEXPLORER_PEER_PYTHON", sys.executable)
    check = f"import importlib.util, sys; sys.exit(not importlib.util.find_spec({module!r}))"
    if subprocess.call([python, "-c", check]):
        raise Skipped(f"the module {module} is not installed, and LMEXPLORER_PEER_PYTHON does not have it")
    return python


def need_program(name):
    if not shutil.which(name):
        raise Skipped(f"{name} is not on the PATH")


def run(*command, stdin: Path | None = None, stdout: Path | None = None) -> float:
    """Run a whole process, and return its peak memory in bytes."""
    with ExitStack() as files:
        done = subprocess.run(
            [sys.executable, "-S", "-c", _WATCHER, *map(str, command)],
            stdin=files.enter_context(stdin.open("rb")) if stdin else subprocess.DEVNULL,
            stdout=files.enter_context(stdout.open("wb")) if stdout else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')[-500:]}")
    return int(done.stderr.split()[-1]) * (1 if sys.platform == "darwin" else 1024)


def timed(work: Callable, *args) -> tuple:
    began = time.perf_counter()
    return work(*args), time.perf_counter() - began


def seconds(work: Callable[[], object]) -> float:
    return timed(work)[1]


def brief(time: float) -> str:
    if time >= 0.9995:
        return f"{time:.3g} s"
    return f"{time * 1e3:.3g} ms" if time >= 0.9995e-3 else f"{time * 1e6:.3g} µs"


def race(work: str, peer: str, ours: Callable, theirs: Callable, repeats: int, timer=seconds) -> tuple:
    """Take turns, so that a noisy moment falls on both. The spread is of each turn's own ratio."""
    turns = [(timer(ours), timer(theirs)) for _ in range(repeats)]
    ratios = [slow / fast for fast, slow in turns]
    mine, other = (brief(statistics.median(times)) for times in zip(*turns, strict=True))
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if repeats > 1 else ""
    return work, mine, f"{peer}: {other}", f"{statistics.median(ratios):.2f}×{spread}"
