"""SubRip, WebVTT and SubStation subtitles: what is said, once."""

import re
from html import unescape
from itertools import pairwise

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

Cue = list[str]
"""The lines that are shown together."""

_OPENING = re.compile(r"\s*(WEBVTT\b|\[Script Info\]|(\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *--> *\d)")
# pysubs2 would take a note, or the name of the next cue, for part of a WebVTT cue.
_NOTE_OR_NAME = re.compile(r"(?<=\n\n)((NOTE|STYLE|REGION)\b.*(\n.+)*|(?!.*-->).+\n(?=.*-->))")
_TAG = re.compile(r"<rt>.*?</rt>|</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|^[- ]*\([^()]*\) *$|\([A-Z ,'-]{4,}\)|[♪♫]+", re.MULTILINE)
_NEW_SPEAKER = re.compile(r"(?:[-–—]|>>+)\s*(?:[A-Z][A-Z .'\d]+:(?!\S)\s*)?|[A-Z][A-Z .'\d]+:(?!\S)\s*")
_STOP = re.compile(r"[.!?…।。！？؟][\"'”’»」)]*$")


def recognises(start: str) -> bool:
    return bool(_OPENING.match(start))


def read(file: InputFile) -> list[Document]:
    cues = _cues(file)
    if _are_rolling(cues):
        repeated = [0, *(_overlap(before, cue) for before, cue in pairwise(cues))]
        file.leave_out(sum(repeated), "word", of="rolling captions that were shown again")
        cues = [_without_first_words(cue, count) for cue, count in zip(cues, repeated, strict=True)]
    cues = [cue for cue in cues if cue]
    # A sentence runs on into the next cue, unless there is no punctuation to tell where it ends.
    is_punctuated = sum(bool(_STOP.search(cue[-1])) for cue in cues) >= len(cues) / 10
    turns: list[list[str]] = []
    for cue in cues:
        for number, line in enumerate(cue):
            speaker = _NEW_SPEAKER.match(line)
            if speaker or not turns or (number == 0 and (not is_punctuated or _STOP.search(turns[-1][-1]))):
                turns.append([])
            turns[-1].append(line[speaker.end() :] if speaker else line)
    return [Document(file.short_name, "\n\n".join(" ".join(turn).strip() for turn in turns))]


def _cues(file: InputFile) -> list[Cue]:
    from pysubs2 import SSAFile

    text = file.text.lstrip()
    with file.parsing("a subtitle file"):
        if text.startswith("[Script Info]"):
            shown = [event.plaintext for event in SSAFile.from_string(text) if event.is_text]
        else:
            is_vtt = text.startswith("WEBVTT")
            text, tags = _TAG.subn("", _NOTE_OR_NAME.sub("", text) if is_vtt else text)
            file.leave_out(tags, "tag")
            events = SSAFile.from_string(text, "vtt" if is_vtt else "srt", keep_html_tags=True)
            shown = [unescape(event.text.replace("\\N", "\n")) for event in events]
    if not shown:
        raise UserError(f"{file.name} has no subtitles with times. To read it all, choose the format plain.")
    file.leave_out(len(shown), "time stamp")
    cues = []
    for text in shown:
        said, sounds = _SOUND.subn("", text)
        file.leave_out(sounds, "description", of="sounds")
        if lines := [" ".join(line.split()) for line in said.split("\n") if line.strip("-–— \xa0")]:
            cues.append(lines)
    return cues


def _overlap(before: Cue, cue: Cue) -> int:
    """How many words at the start of a cue repeat the last lines of the one before."""
    words = " ".join(cue).split()
    for first in range(len(before)):
        repeated = " ".join(before[first:]).split()
        if words[: len(repeated)] == repeated:
            return len(repeated)
    return 0


def _are_rolling(cues: list[Cue]) -> bool:
    """Whether cues keep the lines before them on the screen. A speaker who says a thing twice is rarer."""
    grown = sum(0 < _overlap(before, cue) < len(" ".join(cue).split()) for before, cue in pairwise(cues))
    return grown > 0 and grown >= (len(cues) - 1) / 4


def _without_first_words(cue: Cue, count: int) -> Cue:
    lines = []
    for words in map(str.split, cue):
        if words[count:]:
            lines.append(" ".join(words[count:]))
        count = max(count - len(words), 0)
    return lines
