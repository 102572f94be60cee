"""Pages that have had another name since format version 1."""

from lmexplorer.core.store import Record

_NEW_NAMES = {
    "labs/hypotheses": "sentences/hypotheses",
    "perplexity/sentences": "sentences/hardest",
    "inside/prior": "perplexity/prior",
    "inside/trainers": "perplexity/trainers",
}


def rename_pages(views: Record) -> Record:
    """The state of each page under today's name, which the window also opens on."""
    views = _with_coloured_text_in_hardest(views)
    views = _with_laws_in_overview(views)
    views = {_NEW_NAMES.get(name, name): view for name, view in views.items()}
    if (shown := views.get("window", {}).get("page")) in _NEW_NAMES:
        views["window"] = views["window"] | {"page": _NEW_NAMES[shown]}
    return views


def _with_coloured_text_in_hardest(views: Record) -> Record:
    views = dict(views)
    colour = views.pop("perplexity/tokens", {}).get("options", {}).get("colour", "surprisal")
    if views.get("window", {}).get("page") == "perplexity/tokens":
        views["window"] = views["window"] | {"page": "perplexity/sentences"}
        options = views.get("perplexity/sentences", {}).get("options", {})
        views["perplexity/sentences"] = {"options": options | {"show": f"text by {colour}"}}
    return views


def _with_laws_in_overview(views: Record) -> Record:
    views = {name: view for name, view in views.items() if name != "corpus/laws"}
    if views.get("window", {}).get("page") == "corpus/laws":
        views["window"] = views["window"] | {"page": "corpus/overview"}
        views["corpus/overview"] = {"show": "zipf"}
    return views
