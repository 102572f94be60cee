import shutil

import numpy as np
import psutil
import pytest

from lmexplorer.models.registry import model_type
from lmexplorer.project.jobs import Pool
from lmexplorer.project.project import Project
from lmexplorer.project.session import Session
from lmexplorer.project.storage.autosave import Autosave
from lmexplorer.text.loading import Source
from tests.helpers import TOY, settle

ENDLESS = model_type("lstm").settings_type(epochs=1000, size=256)


def statuses(session):
    return [entry.status for entry in session.project.entries]


def test_changing_the_corpus_makes_models_stale_even_in_mid_training(session):
    training = session.shelf.add("lstm", ENDLESS)
    session.shelf.add("mle", train=False)
    settle(session.pool, until=lambda: training.job.fraction)
    session.open_corpus(Source(pasted=TOY), replacing=session.project.current)
    settle(session.pool)
    assert statuses(session) == ["stale", "stale", "untrained"]
    assert session.project.named_models() == []
    session.shelf.remove(training)
    session.shelf.retrain_stale()
    settle(session.pool)
    assert session.project.named_models()[0].model.predict("red", 2)[0][0] in ("fox", "hen")


def test_a_killed_worker_marks_only_its_own_model(session):
    victim = session.shelf.add("lstm", ENDLESS)
    psutil.Process(session.pool.process_of(victim.job)).kill()
    settle(session.pool)
    assert statuses(session) == ["ready", "failed"]
    assert "worker process" in victim.problem


def test_stopping_keeps_the_checkpoint_and_training_can_go_on(session):
    entry = session.shelf.add("lstm", ENDLESS)
    settle(session.pool, until=lambda: entry.model)
    session.shelf.stop(entry)
    settle(session.pool)
    checkpoint = entry.model
    assert (entry.status, entry.stopped) == ("ready", True) and np.isfinite(entry.dev.perplexity)
    session.shelf.resume(entry)
    settle(session.pool, until=lambda: entry.curve[-1].step > checkpoint.training.curve[-1].step)
    assert tuple(entry.curve[: len(checkpoint.training.curve)]) == checkpoint.training.curve


def test_a_cancelled_edit_keeps_the_old_model(session):
    entry = session.project.entries[0]
    before = entry.label, entry.name, entry.settings, entry.model
    session.shelf.edit(entry, "lstm", ENDLESS)
    session.shelf.stop(entry)
    assert (entry.label, entry.name, entry.settings, entry.model) == before


def test_fifty_quick_starts_and_cancels_leave_nothing_behind(session):
    for _ in range(50):
        session.shelf.remove(session.shelf.add("lstm", ENDLESS))
        session.pool.poll()
    settle(session.pool)
    assert statuses(session) == ["ready"]
    session.pool.close()
    assert not [child for child in psutil.Process().children() if "spawn_main" in " ".join(child.cmdline())]
    assert not session.pool.working_folder.folder.exists()


def test_bad_files_leave_what_was_open(session, tmp_path):
    corpus = session.corpus
    for name, content in (
        ("a.txt", b""),
        ("b.lmx", b"junk"),
        ("c.lmxp", b"junk"),
        ("d.txt", bytes(range(256))),
    ):
        (tmp_path / name).write_bytes(content)
        session.open(tmp_path / name)
        settle(session.pool)
        assert name in session.problems.pop()
    assert session.corpus is corpus and statuses(session) == ["ready"]


def test_a_project_reopens_with_the_same_numbers(session, tmp_path):
    shelf, ngram = session.shelf, session.project.entries[0]
    ngram.model.save(tmp_path / "imported.lmx")
    session.open(tmp_path / "imported.lmx")
    shelf.add("mixture", members=[ngram, shelf.add("maxent")])
    shelf.add("lstm", train=False)
    session.view_state("typing")["text"] = "héllo"
    session.set_context("w1 w2")
    settle(session.pool)
    session.save(tmp_path / "work.lmxp")
    settle(session.pool)
    before = session.project
    assert not before.unsaved

    session.open(tmp_path / "work.lmxp")
    settle(session.pool)
    after = session.project
    assert after is not before and (after.context, after.views) == (before.context, before.views)
    assert statuses(session) == ["ready"] * 4 + ["untrained"]
    assert after.entries[3].members == [after.entries[0], after.entries[2]]
    for old, new in zip(before.entries[:4], after.entries, strict=False):
        assert (new.label, new.style, new.dev, new.size) == (old.label, old.style, old.dev, old.size)
        assert new.model.score(after.corpus.dev) == old.dev


def test_work_done_while_another_project_is_read_is_not_dropped(session, tmp_path):
    session.save(tmp_path / "work.lmxp")
    settle(session.pool)
    questions = []
    session.ask_to_save = questions.append
    session.open(tmp_path / "work.lmxp")
    entry = session.shelf.add("katz")
    settle(session.pool)
    assert entry in session.project.entries
    (go_on,) = questions
    go_on()
    assert entry not in session.project.entries and not session.project.unsaved


def test_a_failed_save_is_reported_and_the_work_is_still_unsaved(session, tmp_path):
    session.save(tmp_path / "no folder" / "work.lmxp", then=pytest.fail)
    settle(session.pool)
    assert "Cannot write" in session.problems[0] and session.project.unsaved


def test_unsaved_work_is_recovered_after_a_crash(session):
    Autosave(session).check()
    settle(session.pool)
    # What a killed window leaves: its folder, with nobody holding the lock.
    working_folder = session.pool.working_folder
    shutil.copytree(
        working_folder.folder, working_folder.root / "dead", ignore=shutil.ignore_patterns("lock")
    )
    later = Session(Pool())
    (recovery,) = later.pool.working_folder.clear_abandoned()
    later.open_project(recovery, recovered=True)
    settle(later.pool)
    assert later.project.unsaved and later.project.entries[0].dev == session.project.entries[0].dev
    assert later.pool.working_folder.clear_abandoned() == []
    later.pool.close()


def test_leaving_a_lesson_brings_back_the_work(session):
    own = session.project
    training = session.shelf.add("katz")
    session.show_lesson_project(Project())
    session.open_corpus(Source(pasted=TOY))
    settle(session.pool)
    session.show_own_project()
    assert session.project is own and training.status == "ready"
