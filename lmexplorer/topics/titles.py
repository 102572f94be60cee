"""Wording that the titles of several topics share."""

_LONGEST_TITLE = 60


def quoted(context: str) -> str:
    """A context as titles name it."""
    context = " ".join(context.split())
    if not context:
        return "the start of a sentence"
    return f"“{context}”" if len(context) <= _LONGEST_TITLE else f"“…{context[-_LONGEST_TITLE:]}”"
