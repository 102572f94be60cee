"""A recovery copy writes only what has changed."""

from lmexplorer.core.monitor import SILENT
from lmexplorer.project.storage import recovery_pieces, saving
from lmexplorer.project.storage.autosave import Autosave
from tests.helpers import settle


def test_a_corpus_and_its_models_are_copied_once(session, monkeypatch):
    monkeypatch.setattr("lmexplorer.project.storage.autosave._PAUSE_FACTOR", 0)
    autosave, copy = Autosave(session), session.pool.working_folder.recovery

    def copied():
        settle(session.pool)
        autosave.check()
        settle(session.pool)
        return {(each.name, each.stat().st_mtime_ns) for each in recovery_pieces.folder_of(copy).iterdir()}

    first = copied()
    assert len(first) == 2 and copy.stat().st_size < 5000
    session.view_state("typing")["text"] = "more words"
    session.touch()
    assert copied() == first

    added = session.shelf.add("witten-bell")
    assert len(copied() - first) == 1
    project = saving.load(copy, SILENT)
    assert project.views["typing"] == {"text": "more words"}
    assert project.entries[1].model.score(project.corpus.dev).perplexity == added.dev.perplexity

    session.shelf.remove(added)
    assert copied() == first
    session.corpora.rename(session.project.current, "Renamed")
    assert len(copied()) == 2
    assert saving.load(copy, SILENT).entries[0].model.training.corpus.startswith("Renamed:")

    session.project.saved_revision = session.project.revision
    autosave.check()
    assert not copy.exists() and not recovery_pieces.folder_of(copy).exists()


def test_a_long_table_on_a_page_is_copied_once(session, monkeypatch):
    monkeypatch.setattr("lmexplorer.project.storage.autosave._PAUSE_FACTOR", 0)
    autosave, copy = Autosave(session), session.pool.working_folder.recovery

    def copied(**state):
        session.view_state("page").update(state)
        session.touch()
        autosave.check()
        settle(session.pool)
        assert saving.load(copy, SILENT).views["page"] == session.view_state("page")
        return {(each.name, each.stat().st_mtime_ns) for each in recovery_pieces.folder_of(copy).iterdir()}

    first = copied(table={"text": "red fox 1\n" * 10_000})
    assert copied(typed="a few keys") == first and copy.stat().st_size < 5000
    assert len(copied(table={"text": "red hen 2\n" * 10_000}) ^ first) == 2
