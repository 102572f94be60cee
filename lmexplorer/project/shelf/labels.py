"""The label of an entry of the shelf, which follows its settings until the user gives it another."""

import re

from lmexplorer.core.settings import Settings
from lmexplorer.models.registry import model_type
from lmexplorer.project.project import Project, ShelfEntry
from lmexplorer.project.training_text import TrainingText
from lmexplorer.topics.named_model import default_label


def usual_label(entry: ShelfEntry) -> str:
    """Such as "Witten-Bell 7-gram, characters"."""
    kind = default_label(model_type(entry.name), entry.settings)
    return ", ".join([kind, *entry.training_text.label_parts()])


def change_request(
    project: Project, entry: ShelfEntry, name: str, settings: Settings, text: TrainingText
) -> None:
    """Change what an entry asks for, and its label with it."""
    old = usual_label(entry)
    entry.name, entry.settings, entry.training_text = name, settings, text
    new = usual_label(entry)
    if old != new and re.fullmatch(rf"{re.escape(old)}( \(\d+\))*", entry.label):
        entry.label = project.free_label(new, entry)
