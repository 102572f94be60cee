"""Pages that have had another name since format version 1."""

from lmexplorer.core.store import Record

_NEW_NAMES = {"labs/hypotheses": "sentences/hypotheses"}


def rename_pages(views: Record) -> Record:
    """The state of each page under today's name, which the window also opens on."""
    views = {_NEW_NAMES.get(name, name): view for name, view in views.items()}
    if (shown := views.get("window", {}).get("page")) in _NEW_NAMES:
        views["window"] = views["window"] | {"page": _NEW_NAMES[shown]}
    return views
