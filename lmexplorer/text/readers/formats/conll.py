"""CoNLL's columns: a word on each line with its tags, and a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from lmexplorer.text.readers.columns import LABEL_NAMES, TEXT_NAMES
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

Sentence = list[list[str]]

_SPAN_TAG = re.compile(r"O|[BIESLUM][-_][\w$.:/-]+|[BI]")
_PART_OF_SPEECH = re.compile(r"[A-Z][A-Z\d$_+|-]{1,11}|[^\w\s]{1,2}|-[LR]RB-|[XNV]")
_BLOCK = re.compile(r"(?:^.*\S.*\n?)+", re.MULTILINE)
_SAMPLE_SENTENCES = 50


def recognises(start: str) -> bool:
    sentences = list(_sentences(start))
    rows = [row for sentence in sentences for row in sentence]
    if len(rows) < 3 or {*TEXT_NAMES, *LABEL_NAMES} & {cell.lower() for cell in rows[0][1:]}:
        return False
    width, count = Counter(map(len, rows)).most_common(1)[0]
    word = _word_column(sentences)
    if width < 2 or word >= width or count < 0.8 * len(rows):
        return False
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    words = columns.pop(word)
    if any(_mostly(_SPAN_TAG, tags) and set(tags) - {"B", "I"} for tags in columns):
        return True
    # Without blank lines, a word and a word in capitals could be any list. Capitals throughout are prose.
    is_divided = len(sentences) > 1 or words[-1] in ".?!"
    are_words = " ".join(words).count(" ") < 1.1 * len(words) and not "".join(words).isupper()
    has_tags = any(_mostly(_PART_OF_SPEECH, tags) and any(map(str.isalpha, tags)) for tags in columns[word:])
    return is_divided and are_words and has_tags


def read(file: InputFile) -> list[Document]:
    word = _word_column(list(islice(_sentences(file.text), _SAMPLE_SENTENCES)))
    lines = []
    for sentence in _sentences(file.text):
        lines.append(" ".join(row[word] for row in sentence if len(row) > word))
        file.leave_out(sum(len(row) - 1 for row in sentence), "tag")
    return [Document(file.short_name, "\n".join(lines), lined=True)]


def _sentences(text: str) -> Iterator[Sentence]:
    for block in _BLOCK.finditer(text):
        lines = [line for line in block[0].split("\n") if line and not line.startswith("-DOCSTART-")]
        rows = [_cells(line.strip()) for line in lines]
        # "#" can be a word or begin a hashtag, but then its line is like the others.
        model = next((row for row in reversed(rows) if not row[0].startswith("#")), [])
        if rows := [row for row in rows if not row[0].startswith("#") or _is_like(row, model)]:
            yield rows


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _is_like(row: list[str], model: list[str]) -> bool:
    is_tag = _SPAN_TAG.fullmatch(row[-1]) or _PART_OF_SPEECH.fullmatch(row[-1])
    return len(row) == len(model) and bool(is_tag) and not model[0].isdigit()


def _word_column(sentences: list[Sentence]) -> int:
    """The first column, or the one after the words' numbers. Some corpora put the tag first."""
    firsts = tuple(row[0] for sentence in sentences for row in sentence)
    if _mostly(_SPAN_TAG, firsts):
        return 1
    for column in range(3):
        numbers = [[row[column] if column < len(row) else "" for row in sentence] for sentence in sentences]
        counting = sum(found[:2] in (["0", "1"], ["1", "2"]) for found in numbers)
        if counting > sum(len(found) > 1 for found in numbers) / 2:
            return column + 1
    return 0


def _mostly(pattern: re.Pattern[str], tags: tuple[str, ...]) -> bool:
    return sum(bool(pattern.fullmatch(tag)) for tag in tags) > 0.8 * len(tags)
