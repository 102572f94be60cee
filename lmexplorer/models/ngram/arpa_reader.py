"""Reading ARPA files: our own exports as they were trained, and other toolkits' leniently."""

from functools import partial
from pathlib import Path

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.threads import in_parallel
from lmexplorer.models.ngram.arpa_fields import Fields, WordIds
from lmexplorer.models.ngram.arpa_format import LOG_ZERO, options_in
from lmexplorer.models.ngram.arpa_sections import ArpaFile, Section
from lmexplorer.models.ngram.imported import ImportedModel
from lmexplorer.models.ngram.ngram_lists import NgramList, table_of
from lmexplorer.models.training_record import Training
from lmexplorer.text.options import Conventions, Reading
from lmexplorer.text.readers.decoding import decode
from lmexplorer.text.text import END, START, SYMBOLS, UNK
from lmexplorer.text.tokenizers import restore_tokenizer
from lmexplorer.text.tokenizers.base import Tokenizer
from lmexplorer.text.tokenizers.kenlm import KenlmTokenizer
from lmexplorer.text.vocabulary import Vocabulary

_BLOCK = 1 << 20  # bytes
_MISSING_UNK = -100  # as in KenLM
_LARGEST_WEIGHT = 30
_ROUNDING = 1e-4  # how far above 0 a toolkit may have written the logarithm of 1
_MOST_STRAY_WORDS = 10


def read_arpa(path: PathLike, monitor: Monitor = SILENT) -> ImportedModel:
    monitor.progress(0, "Reading n-grams")
    reader = _ArpaReader(ArpaFile(path), monitor.part(0, 0.7))
    lists = reader.ngram_lists()
    vocabulary, notices = reader.vocabulary(lists[0].probabilities), reader.notices
    del reader  # frees the file's bytes
    lists[0].probabilities[~vocabulary.predicted] = 0
    model = ImportedModel(vocabulary, table_of(lists, monitor.part(0.7, 1)))
    model.training = Training(Path(path).name, notices=tuple(notices))
    for notice in notices:
        monitor.notice(notice)
    return model


class _ArpaReader:
    def __init__(self, file: ArpaFile, monitor: Monitor) -> None:
        self.file, self.monitor = file, monitor
        self.words = [symbol.encode() for symbol in SYMBOLS]
        self.index = {word: i for i, word in enumerate(self.words)}
        self.notices: list[str] = []
        self.exported = self._export_options()

    def _export_options(self) -> tuple[Tokenizer, Conventions] | None:
        try:
            if (options := options_in(self.file.preamble)) is None:
                return None
            tokenizer = restore_tokenizer(options["tokenizer"], Reading.parse(options["reading"]))
            return tokenizer, Conventions.parse(options["conventions"])
        except (ValueError, KeyError, UserError) as error:
            raise UserError(
                f"{self.file.name}: its “# lmexplorer” line is damaged, or from a newer version. "
                "Delete that line to use the model on text that is already tokenised."
            ) from error

    def ngram_lists(self) -> list[NgramList]:
        first, *others = self.file.sections
        unigrams = self._numbered_as_a_vocabulary(self._read_section(first, None))
        word_ids, lists = WordIds(self.index), [unigrams]
        for section in others:
            ngrams = self._read_section(section, word_ids)
            # Some toolkits count across sentences, but here <s> only ever begins an n-gram and </s> ends one.
            crossing = (ngrams.ids[1:] == START).any(axis=0) | (ngrams.ids[:-1] == END).any(axis=0)
            if unigrams.probabilities[END] == 0:
                crossing |= ngrams.ids[-1] == END
            lists.append(ngrams.only(~crossing) if crossing.any() else ngrams)
        return lists

    def vocabulary(self, unigram_probabilities: Floats) -> Vocabulary:
        foreign = KenlmTokenizer(Reading("spaces")), Conventions(end=bool(unigram_probabilities[END] > 0))
        tokenizer, conventions = self.exported or foreign
        counts = np.zeros(len(self.words), int)
        return Vocabulary(self._decoded_words(), counts, tokenizer, conventions)

    def _read_section(self, section: Section, word_ids: WordIds | None) -> NgramList:
        """Without `word_ids`, each new word gets the next id, so the blocks must be read in turn."""
        data, blocks, begin = self.file.data, [], section.begin
        while begin < section.end:
            cut = data.find(b"\n", begin + _BLOCK, section.end) + 1 or section.end
            blocks.append(slice(begin, cut))
            begin = cut
        # A damaged header may promise far more lines than the section has room for.
        room = min(section.declared, (section.end - section.begin) // (2 * section.n))
        ngrams, found = NgramList(np.empty((section.n, room), np.int32), np.empty(room), np.empty(room)), 0
        read = partial(self._read_block, section.n, word_ids)
        for block, part in zip(
            blocks, in_parallel(read, blocks) if word_ids else map(read, blocks), strict=True
        ):
            self.monitor.progress(block.start / len(data), "Reading n-grams")
            if found + len(part) <= room:
                ngrams.put(found, part)
            found += len(part)
        if found != section.declared or (section.n == 1 and not found):
            complaint = f"there are {found:,} {section.n}-grams here"
            if section.declared:
                complaint += f", and the header promises {section.declared:,}"
            raise self.file.error(section.begin, complaint)
        return ngrams

    def _read_block(self, n: int, word_ids: WordIds | None, block: slice) -> NgramList:
        fields = Fields(memoryview(self.file.data)[block])
        widths = np.diff(fields.line_starts)
        lines = np.flatnonzero(widths)
        firsts, widths = fields.line_starts[lines], widths[lines]

        def require(right: Bools, complaint: str, culprits: Ints | None = None) -> None:
            if not right.all():
                at = right.argmin()
                if culprits is not None:
                    complaint = (
                        f"“{fields.texts(culprits[[at]])[0].decode(errors='replace')[:40]}” {complaint}"
                    )
                raise self.file.error(block.start, complaint, lines[at])

        words = "1 word" if n == 1 else f"{n} words"
        weighted = widths == n + 2
        require(
            weighted | (widths == n + 1), f"expected a log probability, {words} and perhaps a back-off weight"
        )
        logs, weights = fields.numbers(firsts), np.zeros(len(lines))
        require(logs < _ROUNDING, "is not the logarithm of a probability", firsts)
        weights[weighted] = fields.numbers(firsts[weighted] + n + 1)
        require(weights <= _LARGEST_WEIGHT, "is not the logarithm of a back-off weight", firsts + n + 1)

        ids = np.empty((n, len(lines)), np.int32)
        if word_ids is None:
            ids[0] = [self.index.setdefault(word, len(self.index)) for word in fields.texts(firsts + 1)]
        else:
            for k in range(n):
                ids[k] = word_ids.of(fields, firsts + k + 1)
                require(ids[k] >= 0, "is not among the 1-grams", firsts + k + 1)
        return NgramList(ids, _power(np.minimum(logs, 0)), _power(weights))

    def _numbered_as_a_vocabulary(self, unigrams: NgramList) -> NgramList:
        """A row for every id: the symbols, then the likeliest words first. Our own exports keep their ids."""
        words = list(self.index)
        listed, first = np.unique(unigrams.ids[0], return_index=True)
        p, weights = np.zeros(len(words)), np.ones(len(words))
        p[listed], weights[listed] = unigrams.probabilities[first], unigrams.weights[first]
        # The CMU tools write the symbols in capitals.
        symbols = [i if i in listed else self.index.get(words[i].upper(), i) for i in range(len(SYMBOLS))]
        if symbols[UNK] not in listed:
            p[UNK] = 10.0**_MISSING_UNK
            self.notices.append(
                f"The file has no <unk>, so unknown words get log probability {_MISSING_UNK}."
            )
        others = listed[~np.isin(listed, symbols)]
        if not self.exported:
            others = others[np.argsort(-p[others], kind="stable")]
        order = np.r_[symbols, others]
        self.words += [words[i] for i in others.tolist()]
        self.index = {word: i for i, word in enumerate(self.words)}
        self.index |= {words[old]: new for new, old in enumerate(symbols)}
        return NgramList(np.arange(len(order))[None], p[order], weights[order])

    def _decoded_words(self) -> list[str]:
        """The words as strings. A few stray bytes do not change how the rest of a UTF-8 file is read."""
        words = [word.decode(errors="backslashreplace") for word in self.words]
        stray = [i for i, word in enumerate(words) if word.encode() != self.words[i]]
        accented = sum(not word.isascii() for word in self.words)
        if len(stray) > max(_MOST_STRAY_WORDS, accented / 2):
            respelt = decode(b"\n".join(self.words[i] for i in stray), self.file.name).split("\n")
        else:
            respelt = [self.words[i].decode("latin-1") for i in stray]
            if stray:
                self.notices.append(f"Words that are not UTF-8 were read as Latin-1, such as “{respelt[0]}”.")
        taken = set(words)
        for i, word in zip(stray, respelt, strict=False):
            if word not in taken:  # otherwise it stays a different word, with its odd bytes as \xe9
                words[i] = word
        return words


def _power(logs: Floats) -> Floats:
    return np.where(logs == LOG_ZERO, 0, np.exp(logs * np.log(10)))
