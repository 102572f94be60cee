"""Finding the sentences of whole documents. The rules are asked about each distinct chunk only once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.text import layout, wrapping
from lmexplorer.text.chunks import Chunker, Chunks
from lmexplorer.text.sentences.rules import DEPENDS, ENOUGH, NO, SentenceRules, without_symbols
from lmexplorer.text.text import Document, look_up
from lmexplorer.text.written import LINES, PARAGRAPHS, WRAPPED, WrittenText

_BATCH_CHARACTERS = 1 << 17
_BATCH_CHUNKS = 1 << 16
_NOT_ASCII = 0x80
_FEW_INNER_ENDS = 0.05
"""A document has one sentence a line if its lines hold fewer sentence ends than this, on average."""


@dataclass(frozen=True)
class _Scan:
    """What one pass over the documents finds. A place is the number of chunks that come before it."""

    data: np.ndarray
    """The documents in UTF-8, without hard wrapping."""
    distinct: list[str]
    sizes: Ints
    """Of each distinct chunk, in bytes."""
    ids: Ints
    offsets: Ints
    """Where each chunk begins in `data`."""
    line_ends: Ints
    inner_ends: Ints
    """The places where a sentence ends with no space after it."""
    document_starts: Ints
    wrapped: Bools
    """Which documents were hard-wrapped."""


def find_sentences(
    documents: Sequence[Document], rules: SentenceRules | None, pretokenised: bool, monitor: Monitor
) -> tuple[WrittenText, Chunks]:
    """The sentences, and their chunks for a tokenizer to use. Without `rules`, each line is one."""
    scan = _scan(documents, rules, pretokenised, monitor)
    ids, ends = scan.ids, np.zeros(len(scan.ids), bool)
    ends[scan.line_ends[scan.line_ends > 0] - 1] = True
    lines = np.count_nonzero(ends)
    if rules and len(ids):
        ends[_ends_within_lines(scan, rules, ends, np.array([document.lined for document in documents]))] = (
            True
        )
    ends[scan.inner_ends - 1] = True

    bounds = np.r_[0, np.flatnonzero(ends) + 1]
    last_ids = ids[bounds[1:] - 1]
    kept = _are_visible(scan, bounds, last_ids)
    firsts, lasts = bounds[:-1][kept], bounds[1:][kept] - 1
    written = WrittenText(
        data=scan.data,
        starts=scan.offsets[firsts].astype(np.int64),
        stops=scan.offsets[lasts] + scan.sizes.take(last_ids[kept]),
        document_starts=np.searchsorted(firsts, scan.document_starts),
        names=[document.name for document in documents],
        labels=[document.label for document in documents],
        layout=WRAPPED if scan.wrapped.any() else LINES if len(firsts) <= lines else PARAGRAPHS,
    )
    if not kept.all():
        kept_chunks = np.repeat(kept, np.diff(bounds))
        ids, ends = _keep_in_place(ids, kept_chunks), _keep_in_place(ends, kept_chunks)
    return written, Chunks(scan.distinct, ids, ends)


def _keep_in_place(values: np.ndarray, kept: Bools) -> np.ndarray:
    """`values[kept]`, in the memory of `values`."""
    done = 0
    for start in range(0, len(values), _BATCH_CHUNKS):
        batch = values[start : start + _BATCH_CHUNKS][kept[start : start + _BATCH_CHUNKS]]
        values[done : done + len(batch)] = batch
        done += len(batch)
    return values[:done]


def _are_visible(scan: _Scan, bounds: Ints, last_ids: Ints) -> Bools:
    """Which sentences have anything to see. Nearly always their last chunk tells."""
    visible = scan.data.take(scan.offsets.take(bounds[1:] - 1)) < _NOT_ASCII
    visible[~visible] = ~_for_each(layout.is_blank, scan.distinct, last_ids[~visible], np.bool_)
    if not visible.all():
        lengths = np.diff(bounds)
        ids = scan.ids[np.repeat(~visible, lengths)]
        lengths = lengths[~visible]
        blank = _for_each(layout.is_blank, scan.distinct, ids, np.bool_)
        visible[~visible] = ~np.logical_and.reduceat(blank, lengths.cumsum() - lengths)
    return visible


def _for_each(
    ask: Callable[[str], int], distinct: list[str], ids: Ints, kind: type[np.generic]
) -> np.ndarray:
    """An answer for each of some chunks, from one question about each distinct one."""
    present = np.zeros(len(distinct), bool)
    present[ids] = True
    answers = np.zeros(len(distinct), kind)
    answers[present] = [ask(distinct[i]) for i in np.flatnonzero(present).tolist()]
    return answers.take(ids)


def _scan(
    documents: Sequence[Document], rules: SentenceRules | None, pretokenised: bool, monitor: Monitor
) -> _Scan:
    size = sum(len(document.text) + 1 for document in documents)
    first_lines, wrapped = [], np.zeros(len(documents), bool)

    def batches() -> Iterator[tuple[str, bool]]:
        """Long documents cut up and short ones put together, and whether their lines are sentences."""
        batch: list[str] = []
        waiting, done, lines, lined = 0, 0, 0, False
        for number, document in enumerate(documents):
            if document.lined != lined:
                yield "".join(batch), lined
                batch, waiting, lined = [], 0, document.lined
            first_lines.append(lines)
            for block in layout.blocks(
                layout.plain_line_ends(document.text, pretokenised), lined or not rules
            ):
                done += len(block)
                if rules and not document.lined and (width := wrapping.wrap_width(block)):
                    block, wrapped[number] = wrapping.unwrap(block, width), True
                block = without_symbols(block, pretokenised)
                batch.append(block)
                waiting += len(block)
                if number + 1 < len(documents):
                    lines += block.count("\n")
                if waiting > _BATCH_CHARACTERS:
                    monitor.progress(done / size, "Finding the sentences")
                    yield "".join(batch), lined
                    batch, waiting = [], 0
            batch.append("\n")
            lines += 1
        yield "".join(batch), lined

    # Room for the most chunks that there could be. Pages that are never written take no memory.
    ids, offsets = np.empty(size // 2 + 1, np.int32), np.empty(size // 2 + 1, np.uint32)
    # NumPy asks for large pages, so this fills several times faster than a bytearray grows.
    data, filled = np.empty(size + size // 4, np.uint8), 0
    chunker, line_ends, inner_ends, total = Chunker(size), [], [], 0
    for batch, lined in batches():
        encoded, cuts = _encode(batch, rules.inner_ends(batch) if rules and not lined else [])
        batch_ids, batch_offsets, batch_line_ends = chunker.split(encoded, cuts)
        ids[total : total + len(batch_ids)] = batch_ids
        offsets[total : total + len(batch_ids)] = batch_offsets + filled
        line_ends.append(batch_line_ends + total)
        inner_ends.append(np.searchsorted(batch_offsets, cuts) + total)
        total += len(batch_ids)
        if filled + len(encoded) > len(data):
            data = _enlarged(data[:filled], 3 * size + filled + len(encoded))
        data[filled : filled + len(encoded)] = np.frombuffer(encoded, np.uint8)
        filled += len(encoded)
    breaks = np.concatenate(line_ends)
    return _Scan(
        data[:filled],
        chunker.distinct(),
        chunker.sizes(),
        ids[:total],
        offsets[:total],
        breaks,
        np.concatenate(inner_ends),
        np.r_[0, breaks][first_lines],
        wrapped,
    )


def _enlarged(data: np.ndarray, size: int) -> np.ndarray:
    larger = np.empty(size, data.dtype)
    larger[: len(data)] = data
    return larger


def _encode(string: str, places: list[int]) -> tuple[bytes, Ints]:
    """A string in UTF-8, and some places in it as offsets in bytes."""
    pieces = [string[a:b].encode(errors="replace") for a, b in pairwise([0, *places, len(string)])]
    return b"".join(pieces), np.fromiter(accumulate(map(len, pieces[:-1])), np.int64)


def _ends_within_lines(scan: _Scan, rules: SentenceRules, line_ends: Bools, lined: Bools) -> Ints:
    """The chunks that end a sentence but no line, in documents that do not have one sentence a line."""
    ids, distinct = scan.ids, scan.distinct
    never_last = rules.never_last
    endings = np.array(
        [NO if chunk[-1] in never_last else rules.ending(chunk) for chunk in distinct], np.int8
    )
    ended = line_ends.copy()
    ended[scan.inner_ends - 1] = True
    places = np.flatnonzero(look_up(endings != NO, ids) & ~ended)
    left, right = ids[places], ids[places + 1]
    is_end = endings[left] + _for_each(rules.beginning, distinct, right, np.int8) >= ENOUGH
    unsure = np.flatnonzero(endings[left] == DEPENDS)
    # Place -1 is the end of the last line, which so stands before the first too.
    earlier = places[unsure] - 1
    looks_back = _for_each(rules.looks_back, distinct, left[unsure], np.bool_)
    before = np.where(ended[earlier] | ~looks_back, -1, ids[earlier])

    @cache
    def is_end_between(a: int, b: int, c: int) -> bool:
        return rules.ends_sentence(distinct[a] if a >= 0 else "", distinct[b], distinct[c])

    is_end[unsure] = list(map(is_end_between, before.tolist(), left[unsure].tolist(), right[unsure].tolist()))
    places = places[is_end]

    bounds = np.r_[scan.document_starts, len(ids)]
    inner = np.diff(np.searchsorted(places, bounds))
    lines = np.diff(np.searchsorted(np.flatnonzero(line_ends), bounds))
    lined = lined | ((inner < _FEW_INNER_ENDS * lines) & ~scan.wrapped)
    return places[~np.repeat(lined, inner)]
