"""Models of format version 1."""

from lmexplorer.core.store import Record
from lmexplorer.migration.text import upgrade_vocabulary


def upgrade_model_file(record: Record) -> Record:
    return {"vocabulary": upgrade_vocabulary(record["vocabulary"]), "model": upgrade_model(record["model"])}


def upgrade_model(model: Record) -> Record:
    """One model, from a model file or a project."""
    return model
