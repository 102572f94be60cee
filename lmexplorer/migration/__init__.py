"""Opens saved models and projects. The record of an older file becomes today's here, and nowhere else."""

from contextlib import AbstractContextManager
from typing import Literal

from lmexplorer.core import store
from lmexplorer.core.files import PathLike
from lmexplorer.core.store import Record


def opened(path: PathLike, kind: Literal["model", "project"]) -> AbstractContextManager[Record]:
    """The record in a file of any version, in today's form. Use it as `store.opened`."""

    def upgrade(record: Record) -> Record:
        # Late, so that opening a file of today's version does not wait for them.
        from lmexplorer.migration.models import upgrade_model_file
        from lmexplorer.migration.projects import upgrade_project

        return upgrade_model_file(record) if kind == "model" else upgrade_project(record)

    return store.opened(path, kind, upgrade)
