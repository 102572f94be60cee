"""The typing pane of a version 1 project, which kept words that had been deleted from its text."""

import re

from lmexplorer.core.store import Record

_TOKEN = re.compile(r"[^\s.,;:!?\"“”()]+|\S")


def _compared(token: str) -> str:
    return token.replace("’", "'").casefold()


def upgrade_typing(view: Record) -> Record:
    """Keep the learned words that the text still has, and give each its place there."""
    if "learned" not in view:
        return view
    learned = {_compared(token): token for token in view["learned"]}
    kept = [match for match in _TOKEN.finditer(view.get("text", "")) if _compared(match[0]) in learned]
    return view | {
        "learned": [learned[_compared(match[0])] for match in kept],
        "learned_places": [list(match.span()) for match in kept],
        "followed": bool(view.get("options", {}).get("follow")),
    }
