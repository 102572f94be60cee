"""The lesson that is open: its project, its step, and that step's numbers."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from itertools import takewhile
from typing import Any

from lmexplorer.core import formats
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Figure, shown
from lmexplorer.models.base import Model
from lmexplorer.models.registry import model_type
from lmexplorer.models.scoring.score import Score
from lmexplorer.project.events import Event
from lmexplorer.project.jobs import Job
from lmexplorer.project.lessons import live
from lmexplorer.project.lessons.lesson import Lesson, LessonStep, lesson_after, quoted_names
from lmexplorer.project.lessons.pretrained import PretrainedModels
from lmexplorer.project.lessons.scene import copy_of
from lmexplorer.project.lessons.waiting import Wait, wait_for_models
from lmexplorer.project.project import Project, Recording, ShelfEntry
from lmexplorer.project.session import Session
from lmexplorer.project.training_text import TrainingText
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Split
from lmexplorer.topics.named_model import Probability

_TYPED_KEYS = ("options", "outcomes", "constraints")
"""The keys of a page's state that measures read."""


def _measure(
    numbers: dict[str, list[Any]],
    corpus: Corpus,
    models: dict[str, Model],
    scores: dict[str, Score],
    typed: Record,
    monitor: Monitor,
) -> tuple[dict[str, float], dict[str, str]]:
    # Imported here, in the worker, so that the window does not wait for every analysis to load.
    from lmexplorer.project.lessons.measures import LessonMeasures, measure

    return measure(LessonMeasures(corpus, models, scores, typed), numbers, monitor)


class LessonPlayer:
    """Shows a lesson in a project of its own, while the user's is set aside."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.moved = Event[()]()
        """A lesson has begun or ended, or gone to another step."""
        self.measured = Event[()]()
        """The step's numbers have been worked out."""
        self.lesson: Lesson | None = None
        self.step_index = 0
        self.at_end = False
        """The recap is on show, beside the last step's page."""
        self.is_preview = False
        """It is the lesson that the user is writing."""
        self.figures: Callable[[], list[Figure]] = list
        """Gives the figures of the step's page, while that is on show. The window supplies it."""
        self._scenes: Mapping[str, Project] = {}
        self.values: dict[str, float] = {}
        self._texts: dict[str, str] = {}
        self._project: Project | None = None
        self._entries: dict[str, ShelfEntry] = {}
        self._pretrained = PretrainedModels(session, self._entries, self._pretrained_changed)
        self._inputs: object = None
        self._job: Job | None = None
        session.project_changed.connect(self._project_changed)
        session.shelf_changed.connect(self.update_numbers)

    @property
    def step(self) -> LessonStep:
        assert self.lesson
        return self.lesson.steps[self.step_index]

    def number_texts(self) -> dict[str, str]:
        """The step's numbers as text."""
        texts = {name: self._texts.get(name, formats.MISSING) for name in self.step.numbers}
        for name, number in self.step.picked.items():
            texts[name] = shown(self.values.get(name, number.value), number.format)
        return texts

    def differs_from_recording(self) -> bool:
        """Whether the student's changes have moved a number that the lecturer picked."""
        picked = self.step.picked
        return any(
            not live.is_same(self.values[name], picked[name].value) for name in picked.keys() & self.values
        )

    def measured_probability(self, name: str) -> Probability | None:
        """The one that a number of a bundled lesson is, if it is one."""
        measure, *arguments = self.step.numbers.get(name, [""])
        if measure != "probability" or name not in self.values:
            return None
        key, context, word = arguments
        if (named_model := self._entries[key].named_model) is None:
            return None
        vocabulary = named_model.model.vocabulary
        return Probability(named_model, vocabulary.context(context), vocabulary.index[word])

    def waiting_for(self) -> Wait | None:
        """None unless a number of the step is on its way."""
        if self.at_end or self.step.numbers.keys() <= self._texts.keys():
            return None
        if loading := self.session.loading:
            return Wait("Waiting for the corpus to be read.", loading.fraction)
        if self._pretrained.search:
            return Wait("Looking for the pretrained model on this computer.")
        if wait := wait_for_models(self.session.project.with_members(self._measured_entries().values())):
            return wait
        return Wait("Working out the numbers.", self._job.fraction) if self._job else None

    def to_download(self) -> dict[str, str]:
        """The names of the step's pretrained models that are not on this computer, by their keys."""
        return {} if self.at_end else self._pretrained.to_download()

    def download(self, key: str) -> None:
        self._pretrained.fetch(key)

    def is_whole(self, text: str) -> bool:
        """Whether all the numbers that it quotes are at hand."""
        return all(name in self._texts for name in quoted_names(text) if name in self.step.numbers)

    def paragraphs(self) -> list[str]:
        """The step's text as far as its numbers have come, without what rests on a download."""
        paragraphs = self.step.text.split("\n\n")
        if self.waiting_for():
            return list(takewhile(self.is_whole, paragraphs))
        return list(filter(self.is_whole, paragraphs)) if self.to_download() else paragraphs

    def begin(
        self,
        lesson: Lesson,
        scenes: Mapping[str, Project] | None = None,
        step_index: int = 0,
        is_preview: bool = False,
    ) -> None:
        """A recorded lesson comes with its `scenes`."""
        if self.session.loading and not self.session.in_lesson:
            self.session.failed.emit("Your corpus is still being opened. Start the lesson when it is there.")
        else:
            self._scenes, self.is_preview = scenes or {}, is_preview
            self._show(lesson, step_index, rebuild=True)

    def follow_edit(self, recording: Recording) -> None:
        """Keep a preview up with the lesson that is being written."""
        if not self.is_preview:
            return
        lesson, self._scenes = recording.lesson, recording.scenes
        keys = [step.scene for step in lesson.steps]
        if self.step.scene in keys:
            self.lesson, self.step_index = lesson, keys.index(self.step.scene)
            self.update_numbers()
            self.measured.emit()
        elif keys:
            self._show(lesson, min(self.step_index, len(keys) - 1), rebuild=True)
        else:
            self.session.show_own_project()

    def restart(self) -> None:
        """Stay at this step, with the corpus and models as the lesson has them."""
        if self.lesson:
            self._show(self.lesson, self.step_index, rebuild=True)

    def move_by(self, steps: int) -> None:
        """After the last step comes the recap, and after that the next lesson."""
        if not (lesson := self.lesson):
            return
        end = len(lesson.steps)
        place = (end if self.at_end else self.step_index) + steps
        if 0 <= place < end:
            self._show(lesson, place, rebuild=lesson.steps[place].corpus != self.step.corpus)
        elif place == end:
            self.at_end = True
            self.moved.emit()
        elif place > end and (following := lesson_after(lesson)):
            self.begin(following)

    def update_numbers(self) -> None:
        """Work the numbers out again if the corpus, the models or what is typed on the page has changed."""
        project = self.session.project
        if not self.lesson or project is not self._project:
            return
        if self.step.scene:
            self._follow_picked()
            return
        if project.corpus is None:
            return
        corpus = project.corpora[0].corpus  # the lesson's own, even if the user has added another
        ready = {
            key: entry
            for key, entry in self._measured_entries().items()
            if entry.named_model and not entry.job
        }
        models = {key: entry.model for key, entry in ready.items() if entry.model}
        state = self.session.view_state(self.step.page)
        typed = deepcopy({key: state[key] for key in _TYPED_KEYS if key in state})
        if (inputs := (corpus, models, typed)) == self._inputs:
            return

        def done(result: tuple[dict[str, float], dict[str, str]]) -> None:
            self._job, (self.values, self._texts) = None, result
            self.measured.emit()

        self._cancel_job()
        scores = {key: entry.dev for key, entry in ready.items() if entry.dev}
        arguments = (self.step.numbers, corpus, models, scores, typed)
        self._inputs, self._job = inputs, Job(_measure, arguments, done, lambda _: done(({}, {})))
        self.session.pool.submit(self._job)

    def _follow_picked(self) -> None:
        """These are read off what is on show, so they need no worker."""
        step, figures = self.step, self.figures()
        now = {name: live.value_now(step.picked[name], self.session, figures) for name in step.names_in_use()}
        self.values = {name: value for name, value in now.items() if value is not None}

    def _measured_entries(self) -> dict[str, ShelfEntry]:
        """Those on the shelf that the step's numbers name. The others are not waited for."""
        named = [argument for measure in self.step.numbers.values() for argument in measure[1:]]
        shelved = self.session.project.entries
        return {key: entry for key, entry in self._entries.items() if key in named and entry in shelved}

    def _show(self, lesson: Lesson, step_index: int, rebuild: bool) -> None:
        step = lesson.steps[step_index]
        self._cancel_job()
        self._pretrained.cancel()
        self.lesson = None  # nothing is measured until the step is whole
        if step.scene:
            self._show_scene(step)
        else:
            self._set_up(lesson, step, rebuild)
        self.lesson, self.step_index, self.values, self._texts = lesson, step_index, {}, {}
        self.at_end = False
        self._pretrained.want(
            {
                key: model.hub_name
                for key, model in lesson.models.items()
                if model.hub_name and step.shows(key)
            }
        )
        self.update_numbers()
        self.moved.emit()

    def _show_scene(self, step: LessonStep) -> None:
        self._project, self._entries = copy_of(self._scenes[step.scene]), {}
        self._project.views["window"] = {"page": step.page}
        self.session.show_lesson_project(self._project)
        for entry in self._project.entries:
            self.session.shelf.keep_current_model(entry)

    def _set_up(self, lesson: Lesson, step: LessonStep, rebuild: bool) -> None:
        session = self.session
        if rebuild:
            self._build_project(lesson, step.corpus)
        for key, entry in self._entries.items():
            session.shelf.tick(entry, step.shows(key))
        session.project.views[step.page] = deepcopy(step.state)
        session.view_state("window")["page"] = step.page
        session.set_context(step.context)
        session.project_changed.emit()

    def _build_project(self, lesson: Lesson, corpus: str) -> None:
        self._project, self._entries = Project(views={"window": dict(self.session.view_state("window"))}), {}
        self.session.show_lesson_project(self._project)
        self._pretrained = PretrainedModels(self.session, self._entries, self._pretrained_changed)
        for key, model in lesson.models.items():
            if model.hub_name:
                continue  # it is looked for when a step shows it
            settings = model_type(model.name).settings_type.parse(model.settings)
            members = [self._entries[member] for member in model.members]
            text = TrainingText(model.reading, share=model.share)
            self._entries[key] = self.session.shelf.add(model.name, settings, model.label, members, text=text)
        split = Split.parse(lesson.split) if lesson.split else None
        self.session.open_corpus(Source(key=corpus), split=split)

    def _pretrained_changed(self) -> None:
        self.update_numbers()
        self.measured.emit()

    def _cancel_job(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._inputs = None

    def _project_changed(self) -> None:
        if self.lesson and self.session.project is not self._project:
            self._cancel_job()
            self._pretrained.cancel()
            self.lesson, self._project, self._entries = None, None, {}
            self._scenes, self.is_preview = {}, False
            self.moved.emit()
