"""Which files of a folder or archive are text to learn from."""

import re
from contextlib import ExitStack

import xxhash

from lmexplorer.core.files import PathLike
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.unpack import Member

NOT_TEXT, MODEL, HELD_OUT = "not part of the text", "a model or project", "dev or test text"

_ABOUT = re.compile(r"(^|/)((?i:readme|licen[cs]e|copying)(\.\w+)?|CONTENTS|cats\.txt|stopwords)$")
# A browser saves the scripts and styles of "Bees.html" in "Bees_files".
_PAGE_FOLDER = re.compile(r"(.+?)_files/")


class FileSelection:
    """Sorts files into text and the rest."""

    def __init__(self) -> None:
        self._hashes_by_size: dict[int, set[int]] = {}

    def hold_out(self, path: PathLike) -> None:
        """Leave out these files. They are known by their bytes, so links and copies go too."""
        with ExitStack() as opened:
            for member in unpack.members(path, opened):
                if member.size and not unpack.is_media(member.name):
                    self._hashes_by_size.setdefault(member.size, set()).add(_hash(member))

    def is_held_out(self, member: Member) -> bool:
        hashes = self._hashes_by_size.get(member.size)
        return hashes is not None and _hash(member) in hashes

    def sort(self, members: list[Member]) -> tuple[list[Member], dict[str, list[str]]]:
        """The texts, and the names of the other files by the reason why they are left out."""
        pages = {member.name.rpartition(".")[0] for member in members if member.ending in (".html", ".htm")}
        texts: list[Member] = []
        left_out: dict[str, list[str]] = {}
        for member in members:
            page = _PAGE_FOLDER.match(member.name)
            if unpack.is_media(member.name) or _ABOUT.search(member.name) or (page and page[1] in pages):
                left_out.setdefault(NOT_TEXT, []).append(member.name)
            elif member.is_model():
                left_out.setdefault(MODEL, []).append(member.name)
            elif self.is_held_out(member):
                left_out.setdefault(HELD_OUT, []).append(member.name)
            else:
                texts.append(member)
        return texts, left_out


def _hash(member: Member) -> int:
    return xxhash.xxh3_128_intdigest(member.read())
