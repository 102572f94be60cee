"""A saved project tells nothing that it does not need to."""

from lmexplorer.core.monitor import SILENT
from lmexplorer.project.shelf import work
from lmexplorer.project.storage import saving
from lmexplorer.text.loading import Source
from tests.helpers import corpus_of, random_text, settle, trained


def saved_bytes(session, path):
    session.save(path)
    settle(session.pool)
    assert not session.problems
    return path.read_bytes()


def test_no_path_is_saved(session, tmp_path):
    (folder := tmp_path / "private-folder" / "texts").mkdir(parents=True)
    (folder / "plain.txt").write_text(random_text(1))
    (folder / "legacy.txt").write_text("Le café est très chaud, et l'été a été long.\n" * 9, "cp1252")
    (folder / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    (folder / "broken.docx").write_bytes(b"PK\x03\x04" + bytes(99))
    (dev := folder.parent / "dev.txt").write_text(random_text(2), "utf-16")
    model = trained(corpus_of(random_text(3)), "witten-bell")
    work.save_arpa(model, folder.parent / "model.arpa", SILENT)
    work.save_model(model, folder.parent / "model.lmx", SILENT)

    session.open_corpus(Source.of(folder, dev=dev), replacing=session.project.current)
    settle(session.pool)
    session.shelf.retrain_stale()
    session.open(folder.parent / "model.arpa")
    session.open(folder.parent / "model.lmx")
    settle(session.pool)
    assert [entry.status for entry in session.project.entries] == ["ready"] * 3
    assert b"private-folder" not in saved_bytes(session, folder.parent / "work.lmxp")


def test_removed_models_and_their_corpus_are_not_saved(session, tmp_path):
    shelf = session.shelf
    session.open_corpus(Source(pasted="zqxsecret word\n" * 30), replacing=session.project.current)
    settle(session.pool)
    shelf.retrain_stale()
    member = shelf.add("witten-bell")
    mixture = shelf.add("mixture", members=[member])
    settle(session.pool)
    session.open_corpus(Source(pasted=random_text(1)), replacing=session.project.current)
    settle(session.pool)
    shelf.remove(session.project.entries[0])
    shelf.train(mixture)
    settle(session.pool)
    shelf.remove(member)
    assert b"zqxsecret" not in saved_bytes(session, tmp_path / "work.lmxp")
    project = saving.load(tmp_path / "work.lmxp", SILENT)
    assert [each.label for each in project.with_removed()] == [mixture.label, member.label]
