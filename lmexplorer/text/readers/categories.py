"""Documents' categories: where they come from, and how they are typed."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.decoding import decode
from lmexplorer.text.readers.unpack import Member


def categories_of(label: str) -> list[str]:
    """A document with several categories has them joined by "|" in its label."""
    return label.split("|") if label else []


def typeable(category: str) -> str:
    """A category as it is typed in a list, where spaces and commas separate."""
    return re.sub(r"[\s,]+", "_", category)


def _key(category: str) -> str:
    return unicodedata.normalize("NFC", typeable(category).lower())


def is_chosen(label: str, chosen: tuple[str, ...]) -> bool:
    return not chosen or not set(map(_key, chosen)).isdisjoint(map(_key, categories_of(label)))


def check_chosen(chosen: tuple[str, ...], known: Iterable[str]) -> None:
    keys = set(map(_key, known))
    for name in chosen:
        if _key(name) not in keys:
            listed = ", ".join(sorted(map(typeable, known))[:30])
            offered = f"The categories are: {listed}" if listed else "It has none"
            raise UserError(f"The corpus has no category {name!r}. {offered}.")


def labels_of(texts: list[Member], everything: list[Member]) -> list[str]:
    """Each text's label: from a cats.txt as in NLTK's corpora, or else the subfolder that it is in."""
    listed = {}
    for index in everything:
        if PurePosixPath(index.name).name == "cats.txt":
            for fields in map(str.split, decode(index.read(), index.name).splitlines()):
                if fields:
                    listed[index.name.removesuffix("cats.txt") + fields[0]] = "|".join(fields[1:])
    if listed:
        return [listed.get(member.name, "") for member in texts]
    # macOS writes names with their accents apart.
    folders = [unicodedata.normalize("NFC", PurePosixPath(member.name).parent.name) for member in texts]
    return folders if len(set(folders)) > 1 else [""] * len(texts)
