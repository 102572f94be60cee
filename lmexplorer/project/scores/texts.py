"""The texts that can be scored: the parts of the project's corpora, and their categories."""

import re

import numpy as np

from lmexplorer.project.pretrained import sample_name, sample_of
from lmexplorer.project.project import CorpusEntry, Project
from lmexplorer.text.splits import Part
from lmexplorer.topics.perplexity.texts import NamedText

_LABELS = {"train": "Training text", "dev": "Dev text", "test": "Test text"}
_LONG_NAME = 24  # letters
_MOST_CATEGORIES = 30


class TextsToScore:
    def __init__(self, project: Project) -> None:
        self._project = project

    def all(self) -> list[NamedText]:
        """Those of the current corpus, around the held-out texts of the others."""
        current = self._project.current
        if current is None:
            return []
        texts = self._parts(current, "dev")
        for other in self._others():
            texts += self._parts(other, "dev", "test", "train")
        texts += self._parts(current, "test", "train")
        for entry in self._project.corpora:
            texts += self._categories(entry)
        return texts

    def compared(self, test: bool) -> list[NamedText]:
        """The test texts only if they are asked for, and a training text only if there is nothing else.

        The current corpus is scored, with those of the ticked models and those that have no models.
        `choose` adds and takes away others.
        """
        project, held_out = self._project, ("dev", "test") if test else ("dev",)
        if project.current is None:
            return []
        texts = self._parts(project.current, *held_out)
        for other in self._others():
            models = project.entries_of(other)
            if not models or any(each.ticked for each in models):
                texts += self._parts(other, *held_out) or self._parts(other, "train")
        choices = self._choices()
        usual = [text.label for text in texts]
        texts += [
            text for text in self.all() if choices.get(unsampled(text.label)) and text.label not in usual
        ]
        texts = [text for text in texts if choices.get(unsampled(text.label), True)]
        return texts or self._parts(project.current, "dev") or self._parts(project.current, "train")

    def short_label(self, label: str) -> str:
        """For a table, where a long file name would crowd out the numbers."""
        long_named = [each for each in self._project.corpora if len(each.name) > _LONG_NAME]
        for entry in sorted(long_named, key=lambda each: -len(each.name)):
            if label.startswith(entry.name):
                return self._project.short_name(entry) + label.removeprefix(entry.name)
        return label

    def optional(self) -> list[NamedText]:
        """Those that `choose` is for. The test texts have a switch of their own."""
        tests = {entry.corpus.parts["test"] for entry in self._project.corpora}
        return [text for text in self.all() if text.part not in tests]

    def choose(self, label: str, compared: bool) -> None:
        self._project.views.setdefault("perplexity", {})["compared"] = self._choices() | {
            unsampled(label): compared
        }

    @property
    def has_slow_model(self) -> bool:
        entries = self._project.entries
        return any(e.ticked and e.model and e.model.is_pretrained and e.named_model for e in entries)

    @property
    def whole(self) -> bool:
        """Whether the user has asked for whole texts, however long they take."""
        return bool(self._project.views.get("perplexity", {}).get("whole"))

    def _choices(self) -> dict[str, bool]:
        return dict(self._project.views.get("perplexity", {}).get("compared", {}))

    def _others(self) -> list[CorpusEntry]:
        return [each for each in self._project.corpora if each is not self._project.current]

    def _parts(self, entry: CorpusEntry, *names: str) -> list[NamedText]:
        """Those of these parts that are not empty."""
        corpus = entry.corpus
        return [
            self._text(self._label(entry, name), corpus.parts[name])
            for name in names
            if len(corpus.ids(name))
        ]

    def _text(self, label: str, part: Part) -> NamedText:
        """Beside a pretrained model, all models score the same sample of a long text."""
        if self.has_slow_model and not self.whole and (sample := sample_of(part)) is not part:
            return NamedText(f"{label} ({sample_name(sample)})", sample)
        return NamedText(label, part)

    def _label(self, entry: CorpusEntry, part: str) -> str:
        project = self._project
        if entry is project.current and not project.shows_other_corpora:
            return _LABELS[part]
        is_whole = part == "train" and not (len(entry.corpus.dev) or len(entry.corpus.test))
        if is_whole and entry.name not in _LABELS.values():
            return entry.name
        return f"{project.short_name(entry)}: {_LABELS[part].lower()}"

    def _categories(self, entry: CorpusEntry) -> list[NamedText]:
        """The dev text by category, or the whole text if there is no dev text."""
        name = "dev" if len(entry.corpus.dev) else "train"
        part = entry.corpus.parts[name]
        if part not in entry.categories:
            entry.categories = {part: _by_category(part)}
        label = self._label(entry, name)
        return [self._text(f"{label}, {each}", some) for each, some in entry.categories[part].items()]


def unsampled(label: str) -> str:
    """A text's label, the same whether all of it is scored or a sample."""
    return re.sub(r" \(first [\d, ]*sentences?\)$", "", label)


def _by_category(part: Part) -> dict[str, Part]:
    written = part.text.written
    categories = sorted(set(written.labels) - {""})
    if not 1 < len(categories) <= _MOST_CATEGORIES:
        return {}
    lengths, labels = np.diff(written.document_starts, append=len(written)), np.array(written.labels)
    parts = {each: Part(part.text, part.chosen & np.repeat(labels == each, lengths)) for each in categories}
    return {category: some for category, some in parts.items() if len(some)}
