"""An experiment: a plan, the corpus that it belongs to, its points so far, and the job that adds to them."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from lmexplorer.core.store import Record
from lmexplorer.project.jobs import Job, Pool
from lmexplorer.topics.measurements import Measurements, Plan, PlanInputs, PlanT, PointT

# Named rather than imported, so that a project without them opens without their libraries.
PLANS = {
    "sweep": "perplexity.sweep:SweepPlan",
    "size": "smoothing.shrinking:SizePlan",
    "prior": "perplexity.prior:PriorPlan",
    "trainers": "perplexity.trainers:TrainersPlan",
    "classifying": "labs.plans:ClassifyingPlan",
    "tagging": "labs.plans:TaggingPlan",
    "transliteration": "labs.plans:TransliterationPlan",
}


@dataclass(eq=False)
class Experiment(Measurements[PlanT, PointT]):
    corpus: str = ""
    """The identity of the corpus that it is measured on; empty if the plan uses none."""
    finished: bool = False
    problem: str = ""
    """Why the last run failed."""
    job: Job[None] | None = None

    @property
    def running(self) -> bool:
        return self.job is not None

    def run(
        self,
        pool: Pool,
        inputs: PlanInputs,
        changed: Callable[[], object],
        progressed: Callable[[], object] = lambda: None,
        slow: bool = True,
    ) -> None:
        """Work out the missing points, so this also resumes. `changed` is called for each, and at the end."""

        def arrived(point: PointT) -> None:
            self.add(point)
            changed()

        def done(_: None) -> None:
            self.job, self.finished = None, True
            changed()

        def failed(problem: str) -> None:
            self.job, self.problem = None, problem
            changed()

        self.stop()
        self.problem = ""
        self.job = Job(
            self.plan.run,
            (inputs, list(self.points)),
            done=done,
            failed=failed,
            progress=lambda _: progressed(),
            partial=arrived,
            notice=self.add_notice,
            slow=slow,
        )
        pool.submit(self.job)

    def stop(self) -> None:
        """The points so far are kept."""
        if self.job:
            self.job.cancel()
            self.job = None

    def snapshot(self) -> Self:
        """As it is now, without the job that cannot be sent to a worker."""
        return replace(self, points=list(self.points), notices=list(self.notices), job=None)

    def record(self) -> Record:
        return {
            "kind": self.plan.kind,
            "plan": self.plan.record(),
            "corpus": self.corpus,
            "caption": self.caption,
            "points": [self.plan.point_record(point) for point in self.points],
            "notices": self.notices,
            "finished": self.finished,
        }


def restore_experiment(record: Record) -> Experiment[Any, Any]:
    plan_type: type[Plan[Any]] = pkgutil.resolve_name(f"lmexplorer.topics.{PLANS[record['kind']]}")
    plan = plan_type.restore(record["plan"])
    return Experiment(
        plan,
        caption=str(record["caption"]),
        points=[plan.restore_point(point) for point in record["points"]],
        notices=[str(notice) for notice in record["notices"]],
        corpus=str(record["corpus"]),
        finished=bool(record["finished"]),
    )
