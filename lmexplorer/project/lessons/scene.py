"""What a recorded step shows: a small project that holds just what its page needs."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.store import Record
from lmexplorer.models.registry import MODELS
from lmexplorer.project.experiment import Experiment
from lmexplorer.project.project import CorpusEntry, Project, ShelfEntry
from lmexplorer.project.storage import saving


@dataclass
class PageInputs:
    """What a page's figures are made from. Nothing else of the lecturer's goes into a lesson."""

    views: dict[str, Record]
    context: str = ""
    corpora: list[CorpusEntry] = field(default_factory=list)
    entries: list[ShelfEntry] = field(default_factory=list)
    experiments: list[Experiment[Any, Any]] = field(default_factory=list)


def take_scene(project: Project, inputs: PageInputs) -> Project:
    """The models go in as they are, so students get the same numbers and wait for no training."""
    if busy := [entry for entry in project.with_members(inputs.entries) if entry.job or entry.waiting]:
        raise UserError(f"{busy[0].label} is not ready yet. Wait for it, or untick it.")
    if any(experiment.running for experiment in inputs.experiments):
        raise UserError("This page's experiment is still running. Wait for it, or stop it.")
    scene = copy_of(replace(part_on_show(project, inputs), views=_views_in_scene(project, inputs)))
    if scene.corpus is not project.corpus:
        for entry in scene.entries:
            # An imported model was scored on the current corpus, and `zero` quotes that.
            if entry.imported and entry.dev and entry.dev.zero:
                entry.dev = None
    return scene


def part_on_show(project: Project, inputs: PageInputs) -> Project:
    """Not a copy. It has the corpora of the page, and those of its models and experiments."""
    entries = project.with_members([entry for entry in inputs.entries if entry.named_model])
    measured_on = [project.reading_with(experiment.corpus) for experiment in inputs.experiments]
    corpora = {*inputs.corpora, *(entry.origin for entry in entries)}
    corpora |= {reading.origin for reading in measured_on if reading}
    kept = [each for each in project.corpora if each in corpora]
    return Project(
        corpora=kept,
        entries=[entry for entry in project.entries if entry in entries and entry.named_model],
        context=inputs.context,
        views=inputs.views,
        experiments=inputs.experiments,
        current=project.current if project.current in kept else next(iter(kept), None),
    )


def _views_in_scene(project: Project, inputs: PageInputs) -> dict[str, Record]:
    """Pages know a model by its title, which names its corpus only beside another."""
    scene, views = part_on_show(project, inputs), {name: dict(state) for name, state in inputs.views.items()}
    titles = {project.title(entry): scene.title(entry) for entry in scene.entries}

    def retitled(text: str) -> str:
        for title in sorted(titles, key=len, reverse=True):
            text = text.replace(title, titles[title])
        return text

    for state in views.values():
        for key in state.keys() & {"model", "rival", "reference"}:
            state[key] = state[key] and retitled(state[key])
        if isinstance(state.get("weights"), dict):  # a mixture's; those of the maxent lab are text
            state["weights"] = {retitled(name): each for name, each in state["weights"].items()}
        if "turned" in state:  # by a model's title, or as in "katz 3"
            state["turned"] = {
                retitled(name): each
                for name, each in state["turned"].items()
                if name in titles or name.rstrip("0123456789 ") in MODELS
            }
    return views


def copy_of(scene: Project) -> Project:
    """One that can be changed at will. The corpora and the trained models are shared."""
    return replace(saving.snapshot(scene), views=deepcopy(scene.views), report=scene.report.copy())


def is_on_show(scene: Project, project: Project, inputs: PageInputs) -> bool:
    """Whether a page with these inputs has the figures that it has in the scene."""
    ticked = [entry.model for entry in inputs.entries if entry.ticked and entry.named_model]
    return (
        scene.context == inputs.context
        and ticked == [entry.model for entry in scene.entries if entry.ticked]
        and {each.corpus for each in inputs.corpora} <= {each.corpus for each in scene.corpora}
        and [each.plan for each in inputs.experiments] == [each.plan for each in scene.experiments]
        and store.digest(scene.views) == store.digest(_views_in_scene(project, inputs))
    )
