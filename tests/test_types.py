"""The mistakes that mypy is meant to catch at the seams. One run checks them all."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from lmexplorer.models import registry

pytest.importorskip("mypy")

ROOT = Path(__file__).parent.parent

# Each line that must be an error names mypy's codes for it. Every other line must pass.
SNIPPETS = """
from dataclasses import dataclass, replace

from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.gui.jobs import JobRunner
from lmexplorer.gui.views.page import BasePage
from lmexplorer.models.ngram.imported import ImportedModel
from lmexplorer.text.options import Reading

@dataclass(frozen=True)
class Options(Settings):
    rows: int = setting(10, "Help.")
    columns: int = setting("10", "Help.")  # error: assignment

def choices(reading: Reading) -> None:
    if reading.tokens == "characters": print()
    if reading.tokens == "chars": print()  # error: comparison-overlap

def count(text: str, top: int, monitor: Monitor) -> int:
    return top

class Page(BasePage[Options]):
    def refresh(self) -> None:
        self.options.rows
        self.options.rosw  # error: attr-defined
        self.set_options(replace(self.options, rosw=1))  # error: call-arg
        self.compute(count, "text", 3, then=hex)
        self.compute(count, "text", 3, then=str.upper)  # error: call-arg misc

def jobs(runner: JobRunner) -> None:
    runner.run(count, "text", 3, done=print, failed=print)
    runner.run(count, 3, "text", done=print, failed=print)  # error: arg-type
    runner.run(count, "text", done=print, failed=print)  # error: arg-type

ImportedModel.fit  # error: attr-defined
"""

MISSPELT_SETTING = """
import {module}
def misspell_{kind}(model: {module}.{kind}) -> None:
    model.settings.{setting}
    model.settings.treshold  # error: attr-defined
"""


def test_mistakes_at_the_seams_are_type_errors(tmp_path):
    source = SNIPPETS
    for name in registry.MODELS:
        kind = registry.model_type(name)
        *_, setting = kind.settings_type.fields()
        source += MISSPELT_SETTING.format(module=kind.__module__, kind=kind.__name__, setting=setting)
    (path := tmp_path / "snippets.py").write_text(source, "utf-8")

    # It runs in the project's folder, to share its options and its cache.
    command = [sys.executable, "-m", "mypy", "--no-error-summary", "--no-pretty", str(path)]
    environment = os.environ | {"PYTHONUTF8": "1"}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")
    errors = re.findall(r"snippets\.py:(\d+): error: .*\[([\w-]+)\]$", result.stdout, re.MULTILINE)
    expected = {
        (str(number), code)
        for number, line in enumerate(source.splitlines(), 1)
        for code in line.partition("# error: ")[2].split()
    }
    assert set(errors) == expected, result.stdout + result.stderr
