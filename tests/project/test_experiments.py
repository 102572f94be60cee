"""Experiments run, stop, resume, belong to a corpus's content, and are saved with the project."""

from dataclasses import replace

import pytest

from lmexplorer.core.monitor import SILENT
from lmexplorer.migration.experiments import move_experiments
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.project.experiment import restore_experiment
from lmexplorer.project.session import Session
from lmexplorer.project.storage import saving
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.perplexity.prior import PriorPlan
from lmexplorer.topics.perplexity.sweep import SweepPlan
from lmexplorer.topics.perplexity.trainers import TrainersPlan
from lmexplorer.topics.smoothing.shrinking import ShrinkSettings, SizePlan
from tests.helpers import TOY, corpus_of, random_text, settle

TEXT = random_text(0, sentences=100)
CORPUS = corpus_of(TEXT, dev=0.2)
SWEEP = SweepPlan.restore({"variable": "order", "values": [1, 2, 3], "candidates": [{"name": "witten-bell"}]})
SIZE = SizePlan("witten-bell", ShrinkSettings(order=2, thresholds=(1,), bits=(4,)))
PLANS = [SWEEP, SIZE, PriorPlan(MaxentSettings(order=2)), TrainersPlan(MaxentSettings(order=2), passes=3)]


def use(session, corpus):
    session.corpora.replace(corpus)
    session.corpus_changed.emit()


@pytest.fixture
def session(pool):
    session = Session(pool)
    use(session, CORPUS)
    return session


def perplexities(points):
    """One figure of each point that does not depend on the clock."""
    found = [point.bits_per_token if hasattr(point, "bytes") else point.dev for point in points]
    return [getattr(each, "perplexity", each) for each in found]


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.kind)
def test_one_that_was_saved_half_done_resumes_to_the_same_points(session, pool, plan, tmp_path):
    whole = measure(plan, CORPUS).points
    half = session.experiments.new(plan)
    half.points += whole[: len(whole) // 2]
    session.project.experiments.append(half)
    saving.save(saving.snapshot(session.project), tmp_path / "half.lmxp", SILENT)
    session.open(tmp_path / "half.lmxp")
    settle(pool)
    [opened] = session.experiments.current(type(plan))
    assert opened is not half and opened.plan == plan and not opened.finished
    session.experiments.resume(opened)
    settle(pool)
    assert opened.finished and session.project.unsaved
    assert perplexities(opened.points) == pytest.approx(perplexities(whole))


def test_results_belong_to_the_content_of_a_corpus_and_not_to_its_description(session, pool):
    session.experiments.start(SIZE)
    settle(pool)
    backwards = corpus_of("\n".join(" ".join(line.split()[::-1]) for line in TEXT.splitlines()), dev=0.2)
    assert backwards.describe() == CORPUS.describe()
    use(session, backwards)
    assert not session.experiments.current(SizePlan)
    use(session, corpus_of(TEXT, dev=0.2))
    assert len(session.experiments.current(SizePlan)[0].points) == 4


def test_it_stops_when_its_corpus_goes(session, pool):
    sweep = session.experiments.start(SWEEP)
    use(session, corpus_of(TOY))
    settle(pool)
    assert not (sweep.running or sweep.points or sweep.finished)


def test_old_results_stay_until_a_new_run_has_a_point(session, pool):
    experiments = session.experiments
    first = experiments.start(SIZE)
    settle(pool)
    experiments.stop(experiments.start(SIZE, replacing=[first]))
    assert experiments.current(SizePlan)[0] is first
    last = experiments.start(replace(SIZE, method="katz"), replacing=experiments.current(SizePlan))
    settle(pool)
    assert experiments.current(SizePlan) == [last]


def test_a_failure_is_kept_as_its_problem(session, pool):
    use(session, corpus_of(TOY))
    size = session.experiments.start(SIZE)
    settle(pool)
    assert "give the corpus a dev share" in size.problem and not (size.running or size.finished)


def test_version_1_kept_the_trainers_settings_in_a_caption():
    caption = "a. b (c): 9 train tokens. Maximum entropy (order 2, recent on, l2 0.375, recent window 50)."
    point = {"trainer": "L-BFGS", "passes": 7, "seconds": 0.1, "objective": -3, "train": 8, "dev": None}
    [record] = move_experiments({"inside/trainers": {"runs": {caption: [point]}}}, None)["experiments"]
    run = restore_experiment(record)
    assert run.plan == TrainersPlan(MaxentSettings(order=2, recent=True, l2=0.375, recent_window=50), 7)
    assert run.caption == "a. b (c): 9 train tokens" and run.points[0].train == 8


def test_version_1_points_that_a_mixtures_members_had_seen_are_measured_anew():
    notice = "There is no dev text, so a tenth of the training text is held out for tuning."
    sweep = {
        "variable": "seed",
        "values": [0],
        "candidates": [{"name": "mixture", "members": ["a"]}, {"name": "lstm", "members": []}],
        "corpus": "a",
        "fingerprint": "0",
        "points": [{"curve": 0}, {"curve": 1}],
        "notices": [notice],
    }
    [record] = move_experiments({"perplexity/sweep": {"sweeps": [sweep]}}, None)["experiments"]
    assert record["points"] == [{"curve": 1}] and not record["finished"]
