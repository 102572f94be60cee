"""Taking Project Gutenberg's header and licence off its books, and nothing else."""

import re
from collections.abc import Iterator

_START = r"\*\*\* ?START OF TH(?:IS|E) PROJECT GUTENBERG[^*]{0,300}\*\*\*"
# Until about 2002 the licence came first, and this line closed it.
_SMALL_PRINT_END = r"\*END[* ]THE SMALL PRINT!.{0,100}?\*END\*"
_END = r"\*\*\* ?END OF TH(?:IS|E) PROJECT GUTENBERG[^*]{0,300}\*\*\*"
_LAST_LINE = r"End of (?:[Tt]he |[Tt]his )?Project Gutenberg(?:['’]s| E)(?:.*,(?: by)? *\n.+|.*)"

_MARKER = re.compile(f"{_START}|{_SMALL_PRINT_END}|{_END}|{_LAST_LINE}")
# A pattern with a fixed start is found several times faster than one with a choice.
_MARKER_STARTS = (re.compile(r"\*(?=(?:\*\* ?)?(?:START|END))"), re.compile("End of "))
_TITLE = re.compile(
    r"(?:^[^\w\n]*?|\ufeff)(?:(?:The )?Project Gutenberg(?:['’]s)? E-?(?:book|text)\b"
    r"|Project Gutenberg['’]s .*,\s+by\b)",
    re.IGNORECASE | re.MULTILINE,
)
_PERMISSION = re.compile(r"This e-?book is for the use of anyone anywhere", re.IGNORECASE)
_OLD_OPENING = re.compile(
    r"^[^\w\n]*?(Copyright laws are changing all over|Welcome To The World of Free)", re.M
)
_TITLE_FIELD = re.compile(r"^Title: ", re.MULTILINE)
_CREDIT = re.compile(r"\s*(Produced by|E-text prepared by|Transcribed from).{0,500}?\n\s*\n", re.DOTALL)
_LICENCE_OPENING = re.compile(
    r"This file should be named|Updated editions will replace|FULL LICENSE|SMALL PRINT", re.IGNORECASE
)
_LICENCE_END = re.compile(rf"newsletter\s+to\s+hear\s+about\s+new\s+e-?[Bb]ooks\.?|{_SMALL_PRINT_END}")
_LAST_MENTION = re.compile(r".*(?:Project\s+Gutenberg|gutenberg\.(?:org|net)).*?(?:\n\s*\n|\Z)", re.DOTALL)
_BARE_LICENCE = re.compile(r"\s*(the )?(full )?(project gutenberg )?licen[cs]e\b.{0,20}(\n\s*\n|\s*\Z)", re.I)

# How many characters each part may take.
_HEADER, _OLD_HEADER, _BEFORE_LICENCE, _LICENCE = 4_000, 20_000, 1_500, 25_000


def without_gutenberg(text: str) -> str:
    """The books, with whatever was joined to them. Any other text comes back as it is."""
    if "Project Gutenberg" not in text and "PROJECT GUTENBERG" not in text:
        return text
    markers = [marker for marker in _markers(text) if not _is_in_a_sentence(marker)]
    kept, place = [], 0
    for number, marker in enumerate(markers):
        if marker.start() < place:
            continue
        if marker[0].lstrip("* ").startswith("START") or "SMALL PRINT" in marker[0]:
            kept.append(text[place : _header_start(text, place, marker)])
            credit = _CREDIT.match(text, marker.end())
            place = credit.end() if credit else marker.end()
        else:
            kept.append(text[place : marker.start()])
            following = markers[number + 1].end() if number + 1 < len(markers) else len(text)
            place = _licence_end(text, marker.end(), following)
    if not kept:
        return text
    return "\n\n".join(piece for piece in (*kept, text[place:]) if piece.strip())


def _markers(text: str) -> Iterator[re.Match[str]]:
    end = 0
    for start in sorted(match.start() for pattern in _MARKER_STARTS for match in pattern.finditer(text)):
        if start >= end and (marker := _MARKER.match(text, start)):
            end = marker.end()
            yield marker


def _is_in_a_sentence(marker: re.Match[str]) -> bool:
    before = marker.string[max(marker.start() - 80, 0) : marker.start()].rpartition("\n")[2]
    return marker[0].startswith("End") and bool(before.strip("* "))


def _header_start(text: str, earliest: int, marker: re.Match[str]) -> int:
    end = marker.start()
    if permission := _PERMISSION.search(text, max(earliest, end - _HEADER), end):
        titles = list(_TITLE.finditer(text, max(earliest, permission.start() - 500), permission.start()))
        return titles[-1].start() if titles else permission.start()
    is_old = "SMALL PRINT" in marker[0] or _OLD_OPENING.search(text, max(earliest, end - _HEADER), end)
    start = max(earliest, end - (_OLD_HEADER if is_old else _HEADER))
    openings = (pattern.search(text, start, end) for pattern in (_TITLE, _OLD_OPENING, _TITLE_FIELD))
    return min((opening.start() for opening in openings if opening), default=end)


def _licence_end(text: str, start: int, latest: int) -> int:
    latest = min(latest, start + _LICENCE)
    if next_book := _TITLE.search(text, start, latest):
        latest = next_book.start()
    if not _LICENCE_OPENING.search(text, start, min(latest, start + _BEFORE_LICENCE)):
        heading = _BARE_LICENCE.match(text, start)
        return heading.end() if heading else start
    # A licence that was cut short ends with the last paragraph that names the project.
    end = _LICENCE_END.search(text, start, latest) or _LAST_MENTION.match(text, start, latest)
    return end.end() if end else start
