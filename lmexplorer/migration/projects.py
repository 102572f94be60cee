"""Projects of format version 1."""

from lmexplorer.core.store import Record
from lmexplorer.migration.experiments import move_experiments
from lmexplorer.migration.labs import move_labs
from lmexplorer.migration.models import upgrade_model
from lmexplorer.migration.text import upgrade_corpus, upgrade_vocabulary
from lmexplorer.migration.typing_pane import upgrade_typing


def upgrade_project(project: Record) -> Record:
    corpus = project["corpus"] and upgrade_corpus(project["corpus"])
    project = project | move_experiments(project["views"], corpus)
    project = project | move_labs(project)
    return project | {
        "corpus": corpus,
        "vocabularies": [upgrade_vocabulary(vocabulary) for vocabulary in project["vocabularies"]],
        "entries": [_upgrade_entry(entry) for entry in project["entries"]],
        "views": {name: _upgrade_view(name, view) for name, view in project["views"].items()},
    }


def _upgrade_view(name: str, view: Record) -> Record:
    if name == "typing":
        return upgrade_typing(view)
    return view


def _upgrade_entry(entry: Record) -> Record:
    model = entry["model"] and upgrade_model(entry["model"])
    if entry.pop("stopped") and model:  # only the shelf knew
        model["training"]["stopped"] = True
    return entry | {"model": model}
