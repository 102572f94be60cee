from pathlib import Path

from lmexplorer.core.monitor import SILENT
from lmexplorer.migration.labs import move_labs
from lmexplorer.project.storage import saving

OLD = Path(__file__).parents[1] / "project" / "version-1" / "whole.lmxp"


def test_an_old_project_saved_again_holds_no_path_and_no_deleted_word(tmp_path):
    saving.save(saving.load(OLD, SILENT), again := tmp_path / "again.lmxp", SILENT)
    for secret in (b"private-folder", b"zqxsecretword"):
        assert secret in OLD.read_bytes() and secret not in again.read_bytes()


def test_paths_leave_the_notices():
    notices = ["C:\\Users\\ann\\test.txt: a fault", "/home/ann/.cache/ewt.conllu: a fault"]
    report = {"sizes": "9 held out", "caption": "EWT: 9 held out.", "notices": notices, "scores": {}}
    source = {"key": "ud-ewt", "paths": [], "test": "C:\\Users\\ann\\test.txt"}
    upgraded = move_labs(
        {"views": {"labs/tagging": {"model": {}, "report": report, "source": source}}, "experiments": []}
    )
    assert "ann" not in repr(upgraded) and "test.txt: a fault" in repr(upgraded)
