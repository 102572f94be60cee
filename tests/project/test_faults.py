"""Kills, full disks and awkward timing. None may lose work, mislabel a model or leave anything behind."""

import errno
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import atomic_write, check_target
from lmexplorer.core.monitor import SILENT
from lmexplorer.models.registry import model_type
from lmexplorer.project.jobs import Job, Pool
from lmexplorer.project.session import Session
from lmexplorer.project.storage import saving
from lmexplorer.project.storage.autosave import Autosave
from lmexplorer.project.workers import transfer
from lmexplorer.text.loading import Source
from tests.helpers import corpus_of, random_text, settle
from tests.project.test_jobs import echo, report, result_of, spinning

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="sets the limits of another process")
FOURGRAM = model_type("katz").settings_type(order=4)


def write_slowly(path, monitor):
    with atomic_write(path) as file:
        file.write(b"half")
        monitor.publish("begun")
        time.sleep(600)


def checkpoints(monitor):
    for step in range(20):
        monitor.publish(np.full(50_000, step))
    time.sleep(600)


def writing(pool, path):
    begun = []
    job = pool.submit(Job(write_slowly, (path,), partial=begun.append))
    settle(pool, until=lambda: begun)
    return job


def doomed_app(path):
    """Has saved once and has changes since, and is now in the middle of a long job and another save."""
    session = Session(Pool())
    session.corpora.replace(corpus_of(random_text(0)))
    session.save(path)
    settle(session.pool)
    session.shelf.add("katz")
    settle(session.pool)
    Autosave(session).check()
    settle(session.pool)
    spinning(session.pool)
    writing(session.pool, path)
    print(flush=True)
    input()


def dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def saved(session, path):
    session.save(path)
    settle(session.pool)
    return saving.load(path, SILENT)


def reopen(session, path):
    session.open(path)
    settle(session.pool)
    return session.project


def fill_working_folder(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(transfer._Packer, "reducer_override", full)


def test_an_app_killed_in_mid_save_leaves_the_old_file_and_its_unsaved_work(pool, tmp_path):
    path = tmp_path / "work.lmxp"
    script = (
        "import pathlib, sys, tests.project.test_faults as faults\n"
        "faults.doomed_app(pathlib.Path(sys.argv[1]))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as app:
        assert app.stdout.readline()
        children = psutil.Process(app.pid).children(recursive=True)
        # A second window leaves a living one alone.
        assert pool.working_folder.clear_abandoned() == [] and len(list(tmp_path.iterdir())) == 2
        app.kill()
    settle(pool, until=lambda: all(map(dead, children)))
    (recovery,) = pool.working_folder.clear_abandoned()
    assert list(tmp_path.iterdir()) == [path] and saving.load(path, SILENT).entries == []

    session = Session(pool)
    session.open_project(recovery, recovered=True)
    settle(pool)
    assert session.project.unsaved and session.project.entries[0].status == "ready"
    # A second crash, at once, would lose nothing either.
    assert saving.load(pool.working_folder.recovery, SILENT).entries[0].model


def test_a_cancelled_writer_leaves_no_draft(pool, tmp_path):
    path = tmp_path / "model.arpa"
    path.write_bytes(b"old")
    writing(pool, path).cancel()
    settle(pool)
    pool.close()
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"


def test_the_next_save_clears_only_the_drafts_of_the_dead(tmp_path):
    living = tmp_path / f".a[1].lmx.{psutil.Process().ppid()}.part"
    for draft in (living, tmp_path / ".a[1].lmx.99999998.part"):
        draft.touch()
    with atomic_write(tmp_path / "a[1].lmx") as file:
        file.write(b"new")
    assert set(tmp_path.iterdir()) == {living, tmp_path / "a[1].lmx"}


def test_a_long_name_in_another_script_can_be_written(tmp_path):
    path = tmp_path / ("ব" * 83 + ".lmx")
    with atomic_write(path) as file:
        file.write(b"new")
    assert path.read_bytes() == b"new"


def test_what_is_read_only_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "work.lmxp"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind an administrator
    with pytest.raises(UserError, match="read-only"), atomic_write(path):
        pass
    with pytest.raises(UserError, match="read-only"):
        check_target(tmp_path / "new.lmx")
    assert path.read_bytes() == b"old"


@linux_only
def test_a_full_disk_leaves_the_old_file_and_the_work_unsaved(session, tmp_path):
    path = tmp_path / "work.lmxp"
    saved(session, path)
    before = path.read_bytes()
    for each in session.pool._workers:
        psutil.Process(each.process.pid).rlimit(psutil.RLIMIT_FSIZE, (1000, 1000))
    entry = session.shelf.add("katz")
    settle(session.pool)
    assert entry.status == "failed" and "too large" in entry.problem
    saved(session, path)
    assert "Cannot write" in session.problems[0] and session.project.unsaved
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_work_can_be_saved_when_the_working_folder_is_full(session, tmp_path, monkeypatch):
    session.project.entries[0].model.save(tmp_path / "a.lmx")
    before = set(session.pool.working_folder.transfers.iterdir())
    fill_working_folder(monkeypatch)
    session.open(tmp_path / "a.lmx")
    assert "No space" in session.problems.pop() and len(session.project.entries) == 1
    assert saved(session, tmp_path / "work.lmxp").entries[0].model
    assert not (session.problems or session.project.unsaved or session.writer.saving)
    assert set(session.pool.working_folder.transfers.iterdir()) <= before


def test_a_change_during_a_save_is_saved_before_the_project_closes(session, tmp_path):
    path, found = tmp_path / "work.lmxp", []
    session.save(path, then=lambda: found.append(saving.load(path, SILENT).entries[0].label))
    session.shelf.rename(session.project.entries[0], "Late")
    settle(session.pool)
    assert found == ["Late"]


def test_a_model_that_ends_during_the_first_save_is_not_taken_for_saved(session, tmp_path):
    for _ in range(2):
        spinning(session.pool)
    session.shelf.add("katz")
    session.save(tmp_path / "work.lmxp")  # queued behind the training, with a snapshot from before it
    settle(session.pool, until=lambda: not session.writer.saving)
    assert saving.load(tmp_path / "work.lmxp", SILENT).entries[1].model


def test_an_edit_that_fails_or_is_saved_unfinished_does_not_rename_the_old_model(session, tmp_path):
    entry = session.project.entries[0]
    before = entry.label, entry.name, entry.settings, []
    session.shelf.edit(
        entry, "mixture", model_type("mixture").settings_type(), [session.shelf.add("katz", FOURGRAM)]
    )
    saving.save(saving.snapshot(session.project), tmp_path / "work.lmxp", SILENT)
    psutil.Process(session.pool.process_of(entry.members[0].job)).kill()
    settle(session.pool)
    assert entry.status == "failed"
    for each in (entry, reopen(session, tmp_path / "work.lmxp").entries[0]):
        assert (each.label, each.name, each.settings, each.members) == before


def test_a_stale_mixture_keeps_a_removed_member_through_a_save(session, tmp_path):
    shelf = session.shelf
    members = [session.project.entries[0], shelf.add("katz", FOURGRAM)]
    shelf.add("mixture", members=members)
    settle(session.pool)
    shelf.remove(members[1])
    session.corpora.replace(corpus_of(random_text(1), dev=0.1))
    saved(session, tmp_path / "work.lmxp")
    project = reopen(session, tmp_path / "work.lmxp")
    assert [entry.status for entry in project.entries] == ["stale", "stale"]
    session.shelf.retrain_stale()
    settle(session.pool)
    mixture = project.entries[1]
    assert mixture.status == "ready" and [each.label for each in mixture.members] == [
        m.label for m in members
    ]


def test_a_mixture_does_not_wait_for_ever_on_one_that_cannot_be_trained(session):
    shelf = session.shelf
    outer, member = shelf.add("mixture", train=False), shelf.add("katz")
    shelf.edit(outer, "mixture", outer.settings, [shelf.add("mixture", members=[member])])
    shelf.stop(member)
    assert outer.status == "failed"


def test_an_edit_that_may_yet_be_undone_cannot_close_a_ring_of_mixtures(session):
    shelf, ngram = session.shelf, session.project.entries[0]
    inner = shelf.add("mixture", members=[ngram])
    outer = shelf.add("mixture", members=[inner])
    settle(session.pool)
    shelf.edit(outer, "mixture", outer.settings, [ngram])
    assert not shelf.can_mix(outer, inner)


def test_a_model_opened_as_the_corpus_changes_is_scored_on_the_new_one(session, tmp_path):
    session.project.entries[0].model.save(tmp_path / "a.lmx")
    session.open(tmp_path / "a.lmx")
    corpus = corpus_of(random_text(1), dev=0.1)
    session.corpora.replace(corpus)
    settle(session.pool)
    assert session.project.entries[1].dev.tokens == len(corpus.dev)


def test_a_project_opened_during_other_work_gets_none_of_it(session, tmp_path):
    saved(session, tmp_path / "work.lmxp")
    shutil.copy(tmp_path / "work.lmxp", tmp_path / "other.lmxp")
    session.shelf.add("katz")
    session.open_corpus(Source(pasted="a b"))
    project = reopen(session, tmp_path / "other.lmxp")
    assert len(project.entries) == 1 and len(project.corpus.dev) and not project.unsaved


def test_old_checkpoints_and_the_transfer_files_of_a_killed_job_are_cleared(pool):
    latest = {}
    job = pool.submit(Job(checkpoints, (), partial=lambda array: latest.update(step=int(array[0]))))
    settle(pool, until=lambda: latest.get("step") == 19)
    assert len(list(pool.working_folder.transfers.iterdir())) <= 3
    job.cancel()
    settle(pool)
    result_of(pool, echo, None)
    assert not list(pool.working_folder.transfers.iterdir())


def test_a_worker_that_died_while_idle_fails_no_job(pool):
    idle = psutil.Process(result_of(pool, report))
    idle.kill()
    pool._workers[0].process.join()
    assert result_of(pool, echo, 1) == 1


def test_a_job_that_cannot_be_sent_or_received_fails_and_the_pool_goes_on(pool, monkeypatch):
    def refuse(_):
        raise OSError(errno.EMFILE, "Too many open files")

    assert "Unexpected" in result_of(pool, echo, lambda: None)
    with monkeypatch.context() as patch:
        patch.setattr(transfer, "unpack", refuse)
        assert "Too many open files" in result_of(pool, echo, 1)
    assert result_of(pool, echo, 1) == 1
