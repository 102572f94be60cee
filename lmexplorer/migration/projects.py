"""Projects of format version 1."""

from lmexplorer.core.store import Record
from lmexplorer.migration.experiments import move_experiments
from lmexplorer.migration.labs import move_labs
from lmexplorer.migration.models import upgrade_model
from lmexplorer.migration.pages import rename_pages
from lmexplorer.migration.text import upgrade_corpus, upgrade_vocabulary
from lmexplorer.migration.typing_pane import upgrade_typing
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import Text


def upgrade_project(project: Record) -> Record:
    corpus = project["corpus"] and upgrade_corpus(project["corpus"])
    project = project | move_experiments(project["views"], corpus)
    project = project | move_labs(project)
    corpora = [corpus] if project.pop("corpus") else []
    corpora += [_text_as_corpus(name, text) for name, text in project.pop("texts").items()]
    return project | {
        "corpora": corpora,
        "current": 0,
        "report": {"title": "", "author": "", "items": project["report"]},
        "vocabularies": [upgrade_vocabulary(vocabulary) for vocabulary in project["vocabularies"]],
        "entries": [_upgrade_entry(entry, len(corpora)) for entry in project["entries"]],
        "views": {name: _upgrade_view(name, view) for name, view in rename_pages(project["views"]).items()},
    }


def _upgrade_view(name: str, view: Record) -> Record:
    if name == "typing":
        return upgrade_typing(view)
    if name == "sentences/hypotheses" and "lines" in view:  # the user's own file
        own = {"name": view.get("name", ""), "lines": view["lines"]}
        return {"options": view.get("options", {}), "own": own, "data": "own"}
    return view


def _text_as_corpus(name: str, text: Record) -> Record:
    """A text that was added to be scored."""
    return Corpus.build(name, Text.restore(text)).state()


def _upgrade_entry(entry: Record, corpora: int) -> Record:
    model = entry["model"] and upgrade_model(entry["model"])
    if entry.pop("stopped") and model:  # only the shelf knew
        model["training"]["stopped"] = True
    return entry | {
        "model": model,
        # The vocabularies of the corpora now come first in the numbering.
        "vocabulary": 0 if entry["vocabulary"] is None else corpora + entry["vocabulary"],
        "corpus": 0 if corpora and not entry["imported"] else None,
        "training_text": {"reading": {}, "vocabulary": None, "share": 1.0},
        "training_text_before": None,
        "min_count": None,
    }
