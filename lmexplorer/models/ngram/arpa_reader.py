"""Reading other toolkits' ARPA files, leniently."""

import math
import re
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Training
from lmexplorer.models.ngram.arpa_writer import LOG_ZERO
from lmexplorer.models.ngram.imported import ImportedModel
from lmexplorer.models.ngram.listing import Listing, table_of
from lmexplorer.text.layout import plain_line_ends
from lmexplorer.text.options import Conventions, Reading
from lmexplorer.text.readers.unpack import read_string
from lmexplorer.text.text import END, START, SYMBOLS, UNK
from lmexplorer.text.vocabulary import Vocabulary

_BLOCK = 1 << 18  # characters
_MISSING_UNK = -100  # as in KenLM
_LARGEST_WEIGHT = 30
_ROUNDING = 1e-4  # how far above 0 a toolkit may have written the logarithm of 1
_DATA = re.compile(r"^[ \t]*\\data\\[ \t]*$", re.MULTILINE | re.IGNORECASE)
_SIZE = re.compile(r"\s*ngram\s+([0-9]{1,3})\s*=\s*([0-9]{1,15})\s*", re.IGNORECASE)
_HEADING = re.compile(r"\\(?:([0-9]{1,3})-grams:|end\\)[ \t]*$", re.MULTILINE | re.IGNORECASE)


def read_arpa(path: PathLike, monitor: Monitor = SILENT) -> ImportedModel:
    if Path(path).is_dir():
        raise UserError(f"{path} is a folder, not a model.")
    monitor.progress(0, "Reading n-grams")
    reader = _Reader(str(path), plain_line_ends(read_string(path)), monitor.part(0, 0.7))
    listings = reader.listings()
    table = table_of(listings, len(reader.words), monitor.part(0.7, 1))
    conventions = Conventions(end=bool(table.probabilities[1][END] > 0))
    vocabulary = Vocabulary(reader.words, np.zeros(len(reader.words), int), Reading("spaces"), conventions)
    model = ImportedModel(vocabulary, table)
    model.training = Training(Path(path).name, notices=tuple(reader.notices))
    for notice in reader.notices:
        monitor.notice(notice)
    return model


class _Reader:
    def __init__(self, name: str, text: str, monitor: Monitor) -> None:
        self.name, self.text, self.monitor = name, text, monitor
        self.index = {symbol.encode(): i for i, symbol in enumerate(SYMBOLS)}
        self.words = list(SYMBOLS)
        self.notices: list[str] = []

    def listings(self) -> list[Listing]:
        listings = []
        for n, declared, begin, end in self._sections():
            blocks = [self._entries(n, *block) for block in self._blocks(begin, end)]
            listing = Listing.joined(blocks)
            if len(listing.ids) != declared or not (declared or n > 1):
                found = f"there are {len(listing.ids):,} {n}-grams here"
                raise self._error(
                    begin, f"{found}, and the header promises {declared:,}" if declared else found
                )
            listings.append(self._unigrams(listing) if n == 1 else listing)
        # Some toolkits count across sentences, but here <s> only ever begins an n-gram and </s> ends one.
        never = [START] if listings[0].probabilities[END] > 0 else [START, END]
        return listings[:1] + [
            each.only(~(np.isin(each.ids[:, 1:], never) | (each.ids[:, :-1] == END)).any(axis=1))
            for each in listings[1:]
        ]

    def _sections(self) -> list[tuple[int, int, int, int]]:
        """Each order, its declared size, and where its lines begin and end."""
        text = self.text
        if not (data := _DATA.search(text)):
            cause = "it has no \\data\\ line" if text.strip() else "it is empty"
            raise UserError(f"{self.name} is neither an lmexplorer model nor an ARPA file: {cause}.")
        headings = []
        for heading in _HEADING.finditer(text, data.end()):
            if not text[text.rfind("\n", 0, heading.start()) : heading.start()].strip():
                headings.append(heading)
                if not heading[1]:
                    break
        else:
            raise self._error(
                len(text.rstrip()), "the file stops before \\end\\, so it may have been cut short"
            )
        sizes: list[int] = []
        for row, line in enumerate(text[data.end() : headings[0].start()].split("\n")):
            if (size := _SIZE.fullmatch(line)) and int(size[1]) == len(sizes) + 1:
                sizes.append(int(size[2]))
            elif line.strip():
                raise self._error(data.end(), f"expected “ngram {len(sizes) + 1}=” and a number", row)
        # An order with no n-grams need not have a section.
        while len(sizes) >= len(headings) and sizes and not sizes[-1]:
            sizes.pop()
        if not sizes:
            raise self._error(data.end(), "the header lists no n-grams")
        for n, heading in enumerate(headings, 1):
            if int(heading[1] or 0) != (n if n <= len(sizes) else 0):
                wanted = f"\\{n}-grams:" if n <= len(sizes) else "\\end\\"
                raise self._error(heading.start(), f"expected {wanted}, going by the header")
        return [(n, size, headings[n - 1].end(), headings[n].start()) for n, size in enumerate(sizes, 1)]

    def _blocks(self, begin: int, end: int) -> Iterator[tuple[int, int]]:
        while begin < end:
            self.monitor.progress(begin / len(self.text), "Reading n-grams")
            cut = self.text.find("\n", begin + _BLOCK, end) + 1 or end
            yield begin, cut
            begin = cut

    def _entries(self, n: int, begin: int, end: int) -> Listing:
        fields, line_ends = _split(self.text[begin:end].encode(errors="replace"))
        firsts = np.r_[0, line_ends]
        widths = np.diff(firsts, append=len(fields))
        rows = np.flatnonzero(widths)
        firsts, widths = firsts[rows], widths[rows]

        def require(right: Bools, complaint: str, culprits: Ints | None = None) -> None:
            if not right.all():
                at = np.unravel_index(right.argmin(), right.shape)
                quoted = "" if culprits is None else f"“{fields[culprits[at]].decode()[:40]}” "
                raise self._error(begin, quoted + complaint, rows[at[0]])

        shape = f"expected a log probability, {n} word{'s' * (n > 1)} and perhaps a back-off weight"
        require((widths == n + 1) | (widths == n + 2), shape)
        logs, weights, weighted = _numbers(fields[firsts]), np.zeros(len(rows)), widths == n + 2
        require(logs < _ROUNDING, "is not the logarithm of a probability", firsts)
        weights[weighted] = _numbers(fields[firsts[weighted] + n + 1])
        require(weights <= _LARGEST_WEIGHT, "is not the logarithm of a back-off weight", firsts + n + 1)

        places = firsts[:, None] + np.arange(1, n + 1)
        words = fields[places.ravel()].tolist()
        if n == 1:
            for word in words:
                self.index.setdefault(word, len(self.index))
        ids = np.fromiter(map(self.index.get, words, repeat(-1)), np.int32, len(words)).reshape(-1, n)
        require(ids >= 0, "is not among the 1-grams", places)
        return Listing(ids, _power(np.minimum(logs, 0)), _power(weights))

    def _unigrams(self, listing: Listing) -> Listing:
        """A row for every id, with the likeliest words first as in any vocabulary."""
        words = list(self.index)
        listed, first = np.unique(listing.ids[:, 0], return_index=True)
        p, weights = np.zeros(len(words)), np.ones(len(words))
        p[listed], weights[listed] = listing.probabilities[first], listing.weights[first]
        # The CMU tools write the symbols in capitals.
        symbols = [i if i in listed else self.index.get(words[i].upper(), i) for i in range(len(SYMBOLS))]
        if symbols[UNK] not in listed:
            p[UNK] = 10.0**_MISSING_UNK
            self.notices.append(
                f"The file has no <unk>, so unknown words get log probability {_MISSING_UNK}."
            )
        p[symbols[START]] = 0
        others = listed[~np.isin(listed, symbols)]
        order = np.r_[symbols, others[np.argsort(-p[others], kind="stable")]]
        self.index |= {words[old]: new for new, old in enumerate(order.tolist())}
        self.words += [words[i].decode() for i in order[len(SYMBOLS) :].tolist()]
        return Listing(np.arange(len(order))[:, None], p[order], weights[order])

    def _error(self, position: int, complaint: str, lines_on: int = 0) -> UserError:
        line = self.text.count("\n", 0, position) + 1 + lines_on
        return UserError(f"{self.name}, line {line}: {complaint}.")


def _split(lines: bytes) -> tuple[Ints, Ints]:
    """The fields between ASCII white space, as objects, and how many come before each line break."""
    codes = np.frombuffer(b" " + lines, np.uint8)
    blank = (codes == ord(" ")) | ((codes >= ord("\t")) & (codes <= ord("\r")))
    starts = np.flatnonzero(blank[:-1] > blank[1:])
    fields = np.fromiter(lines.split(), object, len(starts))
    return fields, np.searchsorted(starts, np.flatnonzero(codes == ord("\n")))


def _numbers(spellings: Ints) -> Floats:
    """NaN for whatever is not a number."""

    def number(spelling: bytes) -> float:
        try:
            return float(spelling.replace(b",", b"."))  # as Java toolkits write under some locales
        except ValueError:
            return math.nan

    try:
        return np.fromiter(map(float, spellings.tolist()), float, len(spellings))
    except ValueError:
        return np.fromiter(map(number, spellings), float)


def _power(logs: Floats) -> Floats:
    return np.where(logs == LOG_ZERO, 0, 10.0**logs)
