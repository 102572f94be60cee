"""Corpora's names for legends and tables, where a whole file name would crowd out the model's."""

import re
from collections import Counter
from functools import lru_cache

_LONGEST = 26
_GUTENBERG_NUMBER = re.compile(r"^pg\d+[-_ ]+(?=[^\W\d_]{3})(?!images)")
_FILE_ENDINGS = re.compile(r"(?<=.)(\.[a-z][a-z0-9]{1,5})+$")


@lru_cache(maxsize=4)
def short_names(names: tuple[str, ...]) -> list[str]:
    """For each, the shortest form that tells it from the others."""
    stems = [_FILE_ENDINGS.sub("", name) for name in names]
    titles = [_GUTENBERG_NUMBER.sub("", stem) for stem in stems]
    chosen = list(names)
    for forms in (stems, titles, list(map(_cut, titles))):
        uses = Counter(forms)
        chosen = [form if uses[form] == 1 else longer for form, longer in zip(forms, chosen, strict=True)]
    return chosen


def _cut(name: str) -> str:
    return name if len(name) <= _LONGEST + 2 else f"{name[:_LONGEST].rstrip(' -_')}…"
