import os
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.project.jobs import Job
from lmexplorer.project.workers.working_folder import WorkingFolder
from tests.helpers import TOY, corpus_of, settle


def report(monitor):
    monitor.progress(0.5, "half")
    monitor.notice("note")
    monitor.publish(1)
    return os.getpid()


def fail(error, monitor):
    raise error


def echo(value, monitor):
    return value


def spin(polite, monitor):
    monitor.publish("begun")
    while True:
        time.sleep(0.01)
        if polite:
            monitor.progress(0.1)


def result_of(pool, function, *args):
    results = []
    pool.submit(Job(function, args, results.append, results.append))
    settle(pool)
    return results[0]


def spinning(pool, polite=False, **callbacks):
    begun = []
    job = pool.submit(Job(spin, (polite,), partial=begun.append, **callbacks))
    settle(pool, until=lambda: begun)
    return job


def test_a_job_reports_from_another_process(pool):
    heard = []
    pool.submit(
        Job(report, (), heard.append, None, lambda job: heard.append(job.message), heard.append, heard.append)
    )
    settle(pool)
    assert heard[:3] == ["half", "note", 1]
    assert heard[3] != os.getpid()


def test_only_unexpected_errors_come_with_a_traceback(pool):
    crashes = []
    pool.crashed.connect(lambda message, details: crashes.append(details))
    assert result_of(pool, fail, UserError("No good.")) == "No good."
    assert not crashes
    assert "KeyError" in result_of(pool, fail, KeyError("x"))
    assert "Traceback" in crashes[0]


def test_large_arrays_are_passed_on_by_reference_and_cleared_away(pool):
    first = result_of(pool, echo, np.arange(100_000).reshape(1000, 100))
    second = result_of(pool, echo, first[::-1, 1:].T)
    assert np.shares_memory(first, second)
    np.testing.assert_array_equal(second, np.arange(100_000).reshape(1000, 100)[::-1, 1:].T)
    del first, second
    result_of(pool, echo, None)
    assert not list(pool.working_folder.transfers.iterdir())


def test_a_vocabulary_comes_back_as_itself(pool):
    corpus = corpus_of(TOY)
    assert result_of(pool, echo, corpus).vocabulary is corpus.vocabulary


@pytest.mark.parametrize("polite", [True, False])
def test_cancelling_stops_even_a_job_that_never_asks(pool, polite):
    job = spinning(pool, polite, done=pytest.fail, failed=pytest.fail)
    pid = pool.process_of(job)
    job.cancel()
    settle(pool)
    assert (result_of(pool, report) == pid) == polite


def test_a_killed_worker_fails_only_its_own_job(pool):
    reasons = []
    victim, other = spinning(pool, failed=reasons.append), spinning(pool, failed=pytest.fail)
    psutil.Process(pool.process_of(victim)).kill()
    settle(pool, until=lambda: reasons)
    assert "worker process" in reasons[0]
    assert pool.process_of(other)


def test_workers_die_with_a_killed_owner_and_its_files_are_cleared():
    script = (
        "from lmexplorer.project.jobs import Pool\nfrom tests.project.test_jobs import spinning\n"
        "pool = Pool()\nprint(pool.process_of(spinning(pool)), flush=True)\ninput()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        worker, mine = psutil.Process(int(owner.stdout.readline())), WorkingFolder()
        mine.clear_abandoned()
        assert sum(path.is_dir() for path in mine.root.iterdir()) == 2
        owner.kill()
    deadline = time.monotonic() + 20
    while worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert mine.clear_abandoned() == []
    assert [path for path in mine.root.iterdir() if path.is_dir()] == [mine.folder]
    mine.close()


def flood(points, monitor):
    for point in range(points):
        monitor.publish(point)


def test_a_job_that_reports_faster_than_the_window_reads_does_not_hold_it(pool):
    points, seen_at_once = [], []

    def read_slowly(point):
        points.append(point)
        time.sleep(0.01)

    pool.submit(Job(flood, (60,), partial=read_slowly))
    while pool.busy:
        before = len(points)
        pool.poll()
        seen_at_once.append(len(points) - before)
        time.sleep(0.002)
    assert points == list(range(60))
    assert max(seen_at_once) < 10
