from typing import NamedTuple

import pytest

from lmexplorer.cli.main import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*argv):
        status = run([str(each) for each in argv], window=pytest.fail)
        return Outcome(status, *capsys.readouterr())

    return call
