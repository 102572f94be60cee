"""Strings to sentences of tokens. Each distinct chunk between white space is tokenised only once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text import layout, rules
from lmexplorer.text.chunks import Chunker
from lmexplorer.text.options import Reading
from lmexplorer.text.text import (
    END,
    LINES,
    PARAGRAPHS,
    SPACE,
    START,
    SYMBOLS,
    WRAPPED,
    Document,
    Text,
    look_up,
    tally,
)

_BATCH_CHARACTERS = 1 << 17
_BATCH_CHUNKS = 1 << 15
_MEMORY_PER_CHUNK = 250
_FEW_INNER_ENDS = 0.05
"""A document has one sentence a line if its lines hold fewer sentence ends than this, on average."""
# A place in the distinct chunks where no token can straddle a cut, even in Chinese with no spaces at all.
_SAFE_CUT = "\n|[\u4e00-\u9fff](?=[\u4e00-\u9fff])|[a-z],(?=[a-z])"


def tokenize(string: str, reading: Reading, monitor: Monitor = SILENT) -> Text:
    return tokenize_documents([Document("", string)], reading, monitor)


def tokenize_documents(documents: Sequence[Document], reading: Reading, monitor: Monitor = SILENT) -> Text:
    chunked = _chunk(documents, reading, monitor.part(0, 0.5))
    require_memory(_MEMORY_PER_CHUNK * len(chunked.distinct), "A text with so many different words")
    types, table = _tokenize_distinct(chunked.distinct, reading, monitor.part(0.5, 0.8))
    ends = np.zeros(len(chunked.ids), bool)
    ends[chunked.line_ends[chunked.line_ends > 0] - 1] = True
    lines = np.count_nonzero(ends)
    if reading.finds_sentences and len(ends):
        _mark_sentence_ends(chunked, ends, np.array([document.lined for document in documents]))
    spellings: dict[str, str] = {}
    if reading.folds:
        types, table, spellings = _fold(types, table, chunked, ends)
    space = types.index(SPACE) if reading.tokens == "characters" else None
    tokens, starts = _expand(chunked, ends, table, space, monitor.part(0.8, 1))
    # Sentences can also end inside a chunk, so it is the result that tells whether lines were sentences.
    lined = np.count_nonzero(tokens == END) <= lines
    found = WRAPPED if chunked.wrapped.any() else LINES if lined else PARAGRAPHS
    names, labels = [d.name for d in documents], [d.label for d in documents]
    return Text(types, tokens, reading, spellings, (), names, labels, starts, found)


@dataclass(frozen=True)
class _Chunked:
    distinct: list[str]
    ids: Ints
    counts: Ints
    """How often each distinct chunk occurs."""
    line_ends: Ints
    """The number of chunks before each line break."""
    starts: Ints
    """The number of chunks before each document."""
    wrapped: Bools
    """Which documents were hard-wrapped."""


def _chunk(documents: Sequence[Document], reading: Reading, monitor: Monitor) -> _Chunked:
    size = sum(len(document.text) + 1 for document in documents)
    first_lines, wrapped = [], np.zeros(len(documents), bool)

    def batches() -> Iterator[str]:
        """Long documents are cut up and short ones put together. Each ends with a line break."""
        batch, waiting, done, lines = [], 0, 0, 0
        for number, document in enumerate(documents):
            first_lines.append(lines)
            for block in layout.blocks(layout.plain_line_ends(document.text)):
                done += len(block)
                if reading.finds_sentences and not document.lined and (width := layout.wrap_width(block)):
                    block, wrapped[number] = layout.unwrap(block, width), True
                batch.append(block)
                waiting += len(block)
                lines += block.count("\n") if number + 1 < len(documents) else 0
                if waiting > _BATCH_CHARACTERS:
                    monitor.progress(done / size, "Finding the tokens")
                    yield "".join(batch)
                    batch, waiting = [], 0
            batch.append("\n")
            lines += 1
        yield "".join(batch)

    # Room for the most chunks that there could be. Pages that are never written take no memory.
    chunker, ids, line_ends, total = Chunker(size), np.empty(size // 2 + 1, np.int32), [], 0
    for batch in batches():
        batch_ids, batch_line_ends = chunker.split(batch)
        ids[total : total + len(batch_ids)] = batch_ids
        line_ends.append(batch_line_ends + total)
        total += len(batch_ids)
    distinct, breaks = chunker.distinct(), np.concatenate(line_ends)
    counts = tally(ids[:total], len(distinct))
    return _Chunked(distinct, ids[:total], counts, breaks, np.r_[0, breaks][first_lines], wrapped)


@dataclass(frozen=True)
class _Table:
    """The tokens of each distinct chunk, with one spare place after them for a space or a sentence end."""

    tokens: Ints
    firsts: Ints
    lengths: Ints


def _tokenize_distinct(chunks: list[str], reading: Reading, monitor: Monitor) -> tuple[list[str], _Table]:
    joined, pattern = "\n".join([*chunks, ""]), rules.pattern(reading.tokens, reading.sentences)
    # The regex module would otherwise release and take the interpreter's lock for every token.
    find = pattern.findall if reading.tokens == "spaces" else partial(pattern.findall, concurrent=False)
    safe_cut = re.compile("\n" if reading.tokens == "spaces" else _SAFE_CUT)
    reserved = [*SYMBOLS, SPACE] if reading.tokens == "characters" else SYMBOLS
    index: dict[str, int] = defaultdict(count(len(reserved)).__next__, {"\n": -1})
    index.update(zip(reserved, count()))
    found, start = [np.zeros(0, np.int32)], 0
    while start < len(joined):
        monitor.progress(start / len(joined), "Finding the tokens")
        cut = safe_cut.search(joined, start + _BATCH_CHARACTERS)
        stop = cut.end() if cut else len(joined)
        found.append(np.fromiter(map(index.__getitem__, find(joined, start, stop)), np.int32))
        start = stop
    matches, tokens = list(index)[1:], np.concatenate(found)
    del index, found
    spares = np.flatnonzero(tokens < 0).astype(np.int32)
    tokens[spares] = len(SYMBOLS) if reading.tokens == "characters" else END
    lengths = np.diff(spares, prepend=np.int32(-1)) - 1
    types, type_of = _merge(matches, [rules.normal(match, reading) for match in matches])
    # A literal <s> only says that the sentence before it is over.
    type_of[type_of == START] = END
    return types, _Table(look_up(type_of, tokens), spares - lengths, lengths)


def _merge(words: list[str], forms: list[str]) -> tuple[list[str], Ints]:
    """The distinct forms of distinct words, and which of them each word has."""
    if forms == words:
        return words, np.arange(len(words), dtype=np.int32)
    index: dict[str, int] = defaultdict(count().__next__)
    form_of = np.fromiter(map(index.__getitem__, forms), np.int32)
    return list(index), form_of


def _mark_sentence_ends(chunked: _Chunked, ends: Bools, lined: Bools) -> None:
    """Add to `ends`, which marks the last chunk of each line, the sentence ends within lines."""
    ids, distinct = chunked.ids, chunked.distinct
    endings = np.fromiter(map(rules.ending, distinct), np.int8)
    places = np.flatnonzero(look_up(endings != rules.NO, ids) > ends)
    left, right = ids[places], ids[places + 1]
    beginnings = np.zeros(len(distinct), np.int8)
    followers = np.flatnonzero(np.bincount(right))
    beginnings[followers] = [rules.beginning(distinct[i][0]) for i in followers.tolist()]
    ending = endings[left] + beginnings[right] >= rules.ENOUGH
    # After an abbreviation it depends on the very word that follows.
    unsure = np.flatnonzero(endings[left] == rules.ABBREVIATION)
    pairs, pair_of = np.unique(left[unsure] * np.int64(len(distinct)) + right[unsure], return_inverse=True)
    asked = (divmod(pair, len(distinct)) for pair in pairs.tolist())
    ending[unsure] = np.array([rules.ends_sentence(distinct[a], distinct[b]) for a, b in asked], bool)[
        pair_of
    ]
    places = places[ending]

    bounds = np.r_[chunked.starts, len(ids)]
    inner = np.diff(np.searchsorted(places, bounds))
    lines = np.diff(np.searchsorted(np.flatnonzero(ends), bounds))
    lined = lined | ((inner < _FEW_INNER_ENDS * lines) & ~chunked.wrapped)
    ends[places[~np.repeat(lined, inner)]] = True


def _fold(
    types: list[str], table: _Table, chunked: _Chunked, ends: Bools
) -> tuple[list[str], _Table, dict[str, str]]:
    """The types in small letters, and the capitals that each usually has in the middle of a sentence."""
    small, folded = _merge(types, list(map(rules.fold, types)))
    if small is types:
        return types, table, {}
    weights = np.repeat(chunked.counts, table.lengths + 1)
    openers = chunked.ids[np.r_[0, np.flatnonzero(ends) + 1][:-1]]
    weights[table.firsts] -= np.bincount(openers, minlength=len(chunked.counts))
    quotes = np.isin(table.tokens, [i for i, token in enumerate(types) if token in ('"', "'")])
    weights[1:][quotes[:-1]] = 0
    counts = np.bincount(table.tokens, weights, len(types))
    # Later assignments win, so each folded type is left with its commonest form.
    seen = np.flatnonzero(counts)
    seen = seen[np.argsort(counts[seen], kind="stable")]
    usual = np.full(len(small), -1)
    usual[folded[seen]] = seen
    forms = zip(small, usual.tolist(), strict=True)
    spellings = {word: types[i] for word, i in forms if i >= 0 and types[i] != word}
    return small, _Table(look_up(folded, table.tokens), table.firsts, table.lengths), spellings


def _expand(
    chunked: _Chunked, ends: Bools, table: _Table, space: int | None, monitor: Monitor
) -> tuple[Ints, Ints]:
    """The tokens of the whole text, and where each document starts among them."""
    spares = np.count_nonzero(ends) if space is None else len(ends)
    tokens = np.empty(int(chunked.counts @ table.lengths) + spares, np.int32)
    starts, done = np.full(len(chunked.starts), len(tokens)), 0
    for first in range(0, len(ends), _BATCH_CHUNKS):
        monitor.progress(first / len(ends), "Finding the sentences")
        ids, ending = chunked.ids[first:][:_BATCH_CHUNKS].astype(np.intp), ends[first:][:_BATCH_CHUNKS]
        lengths = table.lengths.take(ids) + (ending if space is None else 1)
        stops: Ints = lengths.cumsum(dtype=np.intp)
        offsets: Ints = stops - lengths
        # Walk through the table in steps of one, with a jump at the start of each chunk.
        steps = np.ones(stops[-1] + 1, np.intp)
        np.add.at(steps, offsets, np.diff(table.firsts.take(ids) - offsets, prepend=1))
        batch = tokens[done : done + stops[-1]]
        table.tokens.take(steps.cumsum()[:-1], out=batch, mode="clip")
        batch[stops[np.flatnonzero(ending)] - 1] = END
        here = slice(*np.searchsorted(chunked.starts, [first, first + len(ids)]))
        starts[here] = done + offsets[chunked.starts[here] - first]
        done += len(batch)
    # No run of spaces, no space at the edge of a sentence, and no empty sentence.
    if space is not None:
        tokens, starts = _drop(tokens, starts, space, beside=(space, END), side=-1)
        tokens, starts = _drop(tokens, starts, space, beside=(END,), side=1)
    return _drop(tokens, starts, END, beside=(END,), side=-1)


def _drop(tokens: Ints, starts: Ints, token: int, beside: tuple[int, ...], side: int) -> tuple[Ints, Ints]:
    """Without `token` where its neighbour is one of `beside`. The last `END` also stands before the text."""
    places = np.flatnonzero(tokens == token)
    idle = places[np.isin(tokens[places + side], beside)]
    # In place, because fresh memory costs more than the copying.
    for dropped, (place, following) in enumerate(pairwise([*idle.tolist(), len(tokens)])):
        tokens[place - dropped : following - dropped - 1] = tokens[place + 1 : following]
    return tokens[: len(tokens) - len(idle)], starts - np.searchsorted(idle, starts)


def split_tokens(line: str, reading: Reading) -> list[str]:
    """The tokens of one stretch of text, with no sentence ends added."""
    line = line.replace("\n", " ")
    tokens = [rules.normal(match, reading) for match in rules.pattern(reading.tokens, "lines").findall(line)]
    return list(map(rules.fold, tokens)) if reading.folds else tokens
