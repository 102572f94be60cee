"""JSON and JSON Lines: the strings under one key, however deeply they are nested."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.columns import LABEL_NAMES, TEXT_NAMES, find_column, wordiness
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

# A Twitter archive is JSON that is assigned to a variable.
_ASSIGNMENT = r"(window\.[\w.]+\s*=\s*)?"
_OPENING = re.compile(rf'\s*{_ASSIGNMENT}(\[\s*)?\{{\s*"[^"\n]*"\s*:')
_START, _GAP = re.compile(rf"\s*{_ASSIGNMENT}"), re.compile(r"[\s\ufeff,;]*")
_SENDER_NAMES = ("from", "sender", "sender_name", "speaker", "role", "author", "user")
_MESSAGE_NAMES = (*TEXT_NAMES, "full_text", "parts", "selftext", "utterance")
_SAMPLE_VALUES, _SAMPLE_CHARACTERS, _MOST_COLUMNS = 2000, 1000, 50


class _Number(str):
    """A number as it was written."""


class _JsonField(NamedTuple):
    key: str
    text: str
    records: tuple[Mapping[str, object], ...]
    """The objects that it is in, from the nearest."""


def recognises(start: str) -> bool:
    return bool(_OPENING.match(start))


def read(file: InputFile) -> Iterator[Document]:
    found = (value for _, value in values(file))
    head = list(islice(found, _SAMPLE_VALUES))
    if len(head) == 1:
        head = as_records(head[0])
    try:
        column = _choose_key(file, head)
        number = 0
        for field in _fields(chain(head, found)):
            if field.key == column or (column is None and not isinstance(field.text, _Number)):
                number += 1
                text, label = _mended(field.text, field), _mended(_label(field, file), field)
                yield Document(f"{file.short_name}, row {number}", text.strip(), label)
            else:
                file.leave_out(1, "other value")
    except RecursionError:
        raise UserError(f"{file.name} holds JSON that is too deeply nested to read.") from None


def values(file: InputFile) -> Iterator[tuple[int, object]]:
    """Each value at the top of the file, with the line where it begins. Numbers stay as they were written."""
    decoder = json.JSONDecoder(
        strict=False, parse_int=_Number, parse_float=_Number, parse_constant=lambda _: None
    )
    text, line, counted = file.text, 1, 0
    gap = _START.match(text)
    while gap and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise UserError(f"{file.name}, line {error.lineno:,}: this is not JSON ({error.msg}).") from None
        except RecursionError:
            raise UserError(f"{file.name} holds JSON that is too deeply nested to read.") from None
        yield line, value
        gap = _GAP.match(text, end)


def as_records(value: object) -> list[object]:
    """The rows of a list, or of a table in any of the ways in which pandas writes one."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(as_cell, value["columns"]))
        return [
            dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in value["data"]
        ]
    columns = list(value.values())
    if all(isinstance(column, dict) and column and column.keys() == columns[0].keys() for column in columns):
        if all(key[:1].isdigit() for key in columns[0]) or {*_MESSAGE_NAMES} & value.keys():
            return [{name: column[key] for name, column in value.items()} for key in columns[0]]
        return columns
    is_even = all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns)
    if is_even and len(columns) > 1 and {*_MESSAGE_NAMES} & value.keys():
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    return [value]


def as_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):  # much quicker than json.dumps
        return "true" if value else "false"
    if isinstance(value, list):
        return " ".join(filter(None, map(as_cell, value)))
    return str(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _fields(values: Iterator[object] | list[object]) -> Iterator[_JsonField]:
    for value in values:
        yield from _fields_in(value, "text", ())


def _fields_in(value: object, key: str, records: tuple[Mapping[str, object], ...]) -> Iterator[_JsonField]:
    if isinstance(value, str):
        if value.strip():
            yield _JsonField(key, value, records)
    elif isinstance(value, dict):
        if not _repeats_its_message(value, records):
            inner = (value, *records)
            for name, item in value.items():
                yield from _fields_in(item, name, inner)
    elif isinstance(value, list):
        if text := _joined(value, key, is_row=not records):
            yield _JsonField(key, text, records)
        elif not records and all(isinstance(item, str | bool | None) for item in value) and _is_row(value):
            yield from _fields_in({str(i): item for i, item in enumerate(value, 1)}, key, records)
        else:
            for item in value:
                yield from _fields_in(item, key, records)


def _is_row(items: list[object]) -> bool:
    """Whether a list has cells of different kinds, as [7, "Good film", "pos"] has."""
    return len({isinstance(item, _Number) or " " not in str(item) for item in items}) > 1


def _joined(items: list[object], key: str, is_row: bool) -> str:
    """The text of a list that is one text: its tokens, or Telegram's stretches of plain and styled text."""
    if all(isinstance(item, str) and " " not in item for item in items):
        words = [str(item) for item in items if not isinstance(item, _Number)]
        is_list_of_texts = sum(map(len, words)) > 12 * len(words) or key in ("texts", "messages", "sentences")
        return "" if is_list_of_texts else " ".join(words)
    styled = [item for item in items if isinstance(item, dict)]
    if key in ("text", "content") and not is_row and styled and all("type" in item for item in styled):
        pieces = (item.get("text") if isinstance(item, dict) else item for item in items)
        return ("" if key == "text" else "\n").join(piece for piece in pieces if isinstance(piece, str))
    return ""


def _repeats_its_message(record: Mapping[str, object], outer: tuple[Mapping[str, object], ...]) -> bool:
    """Telegram, Slack and Twitter list the links, tags and styled pieces of a message again below it."""
    is_piece = "text" in record and ("type" in record or "indices" in record) and "id" not in record
    return is_piece and any("text" in each or "full_text" in each for each in outer)


def _choose_key(file: InputFile, sample: list[object]) -> str | None:
    """The key of the texts, or None if each has its own, as when they are listed by their titles."""
    scores: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    sentences: Counter[str] = Counter()
    for field in _fields(sample):
        counts[field.key] += 1
        scores[field.key] += (
            0 if isinstance(field.text, _Number) else wordiness(field.text[:_SAMPLE_CHARACTERS])
        )
        sentences[field.key] += field.text.count(" ", 0, _SAMPLE_CHARACTERS) > 1
    keys = list(counts)
    if not keys:
        raise UserError(f"{file.name} has no text.")
    if file.reading.label_column:
        find_column(keys, file.reading.label_column, file.name)
    if file.reading.column:
        best = keys[find_column(keys, file.reading.column, file.name)]
    else:
        # Names, dates and addresses can outweigh short messages, but seldom five times over.
        best = max(keys, key=lambda key: scores[key] * (5 if key.lower() in _MESSAGE_NAMES else 1))
        if counts["text"] >= counts[best]:
            best = "text"
        if (
            counts[best] == 1
            and best.lower() not in _MESSAGE_NAMES
            and sentences.total() > len(keys) / 2 > 0.5
        ):
            return None
        if len(keys) > 1:
            file.notices.append(f"The text was read from the key “{best}”.")
    offered = {best, *(key for key, _ in scores.most_common(_MOST_COLUMNS))}
    file.columns, file.column = [key for key in keys if key in offered], best
    return best


def _label(field: _JsonField, file: InputFile) -> str:
    asked = file.reading.label_column
    for record in field.records:
        named = (
            {key.lower(): value for key, value in record.items()} if len(record) <= _MOST_COLUMNS else record
        )
        for name in (asked.lower(),) if asked else (*LABEL_NAMES, *_SENDER_NAMES):
            value = named.get(name)
            if isinstance(value, dict):
                value = value.get("name") or value.get("role")
            if value is not None and name != field.key.lower():
                return as_cell(value).strip()
    return ""


def _mended(text: str, field: _JsonField) -> str:
    if text.isascii():
        return str(text)
    if field.records and "sender_name" in field.records[0]:
        # Facebook and Instagram write each byte of UTF-8 as a character.
        with suppress(UnicodeError):
            return text.encode("latin-1").decode()
    # A message that was cut short may end in half an emoji.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
