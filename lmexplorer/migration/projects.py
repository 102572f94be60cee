"""Projects of format version 1."""

from lmexplorer.core.store import Record
from lmexplorer.migration.models import upgrade_model
from lmexplorer.migration.text import upgrade_corpus, upgrade_vocabulary


def upgrade_project(project: Record) -> Record:
    return project | {
        "corpus": project["corpus"] and upgrade_corpus(project["corpus"]),
        "vocabularies": [upgrade_vocabulary(vocabulary) for vocabulary in project["vocabularies"]],
        "entries": [_upgrade_entry(entry) for entry in project["entries"]],
    }


def _upgrade_entry(entry: Record) -> Record:
    return entry | {"model": entry["model"] and upgrade_model(entry["model"])}
