"""Reading an n-best list: a table with a row for each hypothesis of each utterance."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.settings import Settings, setting
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.numbers import decimal_mark, decimal_number, is_number
from lmexplorer.text.readers.tables import is_table, read_table
from lmexplorer.topics.sentences.stored_table import StoredTable, plain_name

# Without capitals, spaces and underscores. The first that a table has is taken.
NAMES = {
    "utterance": "utterance utteranceid uttid utt segment segmentid sentenceid sentid audio file key id item",
    "hypothesis": "hypothesis hyp candidate text words sentence transcript transcription output translation",
    "reference": "reference ref referencetext gold truth groundtruth correct target",
    "score": (
        "logscore score totalscore logprob logprobability loglikelihood loglik logp amscore acousticscore "
        "acoustic am asrscore cost totalcost accost amcost acousticcost neglogprob nll loss probability prob "
        "posterior confidence"
    ),
}
_COST = re.compile("cost|neg|nll|loss|bits")
_PROBABILITY = re.compile("^(?:prob|posterior|confidence)")
_RANK_SUFFIX = re.compile(r"(.+)[-_]\d+")
_MOSES = " ||| "
_BY_NAME = "The column of {}, by name or number. Auto goes by the usual names."


@dataclass(frozen=True)
class NBestReading(Settings):
    scores: Literal["auto", "logs", "costs", "probabilities"] = setting(
        "auto",
        "What the first pass's scores are: logarithms (higher is better), costs (negated logarithms) or "
        "plain probabilities. Auto goes by the column's name.",
    )
    base: Literal["e", "10", "2"] = setting(
        "e", "The base of the first pass's logarithms. The model's are turned into it.", label="Log base"
    )
    utterance_column: str | None = setting(None, _BY_NAME.format("the utterances' names"), more=True)
    hypothesis_column: str | None = setting(None, _BY_NAME.format("the hypotheses"), more=True)
    score_column: str | None = setting(None, _BY_NAME.format("the first pass's scores"), more=True)
    reference_column: str | None = setting(None, _BY_NAME.format("what was really said"), more=True)

    @property
    def bits_per_unit(self) -> float:
        return math.log2(math.e if self.base == "e" else int(self.base))


@dataclass(frozen=True, eq=False)
class NBestList:
    """The hypotheses of an utterance stand together, in the order of the file."""

    name: str
    utterances: list[str]
    starts: Ints
    """Where each utterance's hypotheses begin."""
    texts: list[str]
    scores: Floats
    """Logarithms to the base of `reading`, whatever the file had."""
    references: list[str | None]
    """For each utterance."""
    reading: NBestReading
    notices: tuple[str, ...]

    @property
    def owners(self) -> Ints:
        """For each hypothesis, the number of its utterance."""
        return np.arange(len(self.starts)).repeat(np.diff(self.starts, append=len(self.texts)))


def n_best_table(path: PathLike, encoding: str | None = None) -> StoredTable | None:
    """The cells of a file, or None if it holds lines with alternatives in braces."""
    name = Path(path).name
    if unpack.ending_of(str(path)) not in (".xlsx", ".xls", ".ods", ".json", ".jsonl"):
        text = unpack.read_string(path, encoding)
        lines = {number: line for number, line in enumerate(text.splitlines(), 1) if line.strip()}
        if lines and all(line.count(_MOSES.strip()) >= 2 for line in lines.values()):
            parts = (line.split(_MOSES.strip()) for line in lines.values())
            rows = [[cells[0], cells[1], cells[min(3, len(cells) - 1)]] for cells in parts]
            return StoredTable.of_rows(name, ["utterance", "text", "score"], rows, lines.keys())
        if re.search(r"\{[^{}\n]*/[^{}\n]*\}", text) or not (is_table(path) or "\t" in text):
            return None
    table = read_table(path, encoding, named="utterance")
    if any(is_number(cell) and cell != str(i + 1) for i, cell in enumerate(table.columns)):
        table = read_table(path, encoding, has_header=False)
    return StoredTable.of_file(table)


def read_n_best(table: StoredTable, reading: NBestReading) -> NBestList:
    columns = _columns(table, reading)
    scores, kind = _scores(table, columns["score"], reading)
    rows_of: dict[str, list[int]] = {}
    for row, name in enumerate(_utterance_names(table, columns["utterance"])):
        rows_of.setdefault(name, []).append(row)
    if len(rows_of) == len(table) > 1:
        raise UserError(
            f"{table.name}, column “{table.columns[columns['utterance']]}”: every row has another utterance, "
            "so there is nothing to choose between. Is that the utterance column?"
        )
    order = [row for rows in rows_of.values() for row in rows]
    texts = [" ".join(table.cells[columns["hypothesis"]][row].split()) for row in order]
    if not any(texts):
        raise UserError(
            f"{table.name}, column “{table.columns[columns['hypothesis']]}”: every cell is empty."
        )
    starts = np.r_[0, np.cumsum([len(rows) for rows in rows_of.values()])[:-1]].astype(int)
    references = [_reference(table, rows, columns.get("reference")) for rows in rows_of.values()]
    base = "" if kind == "probabilities" else f" to base {reading.base}"
    notice = f"Column “{table.columns[columns['score']]}” is read as {kind}{base}."
    notices = (*table.notices, notice)
    return NBestList(table.name, list(rows_of), starts, texts, scores[order], references, reading, notices)


def column_named(table: StoredTable, role: str) -> int | None:
    found = table.columns_named(NAMES[role].split())
    return found[0] if found else None


def _columns(table: StoredTable, reading: NBestReading) -> dict[str, int]:
    found = {} if not all(name.isdecimal() for name in table.columns) else _by_position(table)
    asked = {role: table.column(name) for role in NAMES if (name := getattr(reading, f"{role}_column"))}
    for role in NAMES:
        if (column := column_named(table, role)) is not None:
            found[role] = column
    found = {role: column for role, column in found.items() if column not in asked.values()} | asked
    for role in ("utterance", "hypothesis", "score"):
        if role not in found:
            raise UserError(
                f"{table.name} has no column called “{role}”. Name one of these as the {role} column: "
                f"{', '.join(table.columns[:30])}."
            )
    return found


def _by_position(table: StoredTable) -> dict[str, int]:
    """With no header: the utterance is first, the score is the only other number, and a reference is last."""
    samples, others = [cells[:50] for cells in table.cells], range(1, len(table.columns))
    numeric = [i for i in others if sum(map(is_number, samples[i])) > len(samples[i]) / 2]
    worded = [i for i in others if i not in numeric]
    found = {"utterance": 0} | dict(zip(("hypothesis", "reference"), worded, strict=False))
    return found | {"score": numeric[0]} if len(numeric) == 1 else found


def _utterance_names(table: StoredTable, column: int) -> list[str]:
    """An empty cell goes on with the utterance above. Kaldi's "talk-1", "talk-2" are one utterance."""
    names: list[str] = []
    for row, cell in enumerate(table.cells[column]):
        if not (cell.strip() or names):
            raise UserError(f"{table.place(row, column)}: the utterance has no name.")
        names.append(cell.strip() or names[-1])
    ranked = [match[1] for name in names if (match := _RANK_SUFFIX.fullmatch(name))]
    return ranked if len(ranked) == len(set(names)) == len(names) else names


def _scores(table: StoredTable, column: int, reading: NBestReading) -> tuple[Floats, str]:
    cells = list(table.cells[column])
    if (mark := decimal_mark(cells)) is None:
        row = next(row for row, cell in enumerate(cells) if "," in cell)
        raise UserError(
            f"{table.place(row, column)}: the comma of “{cells[row]}” may mark a fraction or thousands. "
            "Write fractions with a point, and thousands with no comma."
        )
    values = np.array([decimal_number(cell, mark) for cell in cells], float)
    kind, name = reading.scores, plain_name(table.columns[column])
    if kind == "auto":
        kind = "costs" if _COST.search(name) else "probabilities" if _PROBABILITY.search(name) else "logs"
    is_good = (values > 0) & (values <= 1) if kind == "probabilities" else np.isfinite(values)
    if not is_good.all():
        row = int(is_good.argmin())
        wanted = "a probability above 0" if kind == "probabilities" else "a finite number"
        raise UserError(f"{table.place(row, column)}: “{cells[row][:40]}” is not {wanted}.")
    if reading.scores == "auto" and kind == "logs" and values.min() >= 0 and values.any():
        raise UserError(
            f"{table.name}, column “{table.columns[column]}”: no score is below 0, so they may be costs. "
            "Set “scores” to logs, costs or probabilities."
        )
    if kind == "probabilities":
        return np.log2(values) / reading.bits_per_unit, kind
    return -values if kind == "costs" else values, kind


def _reference(table: StoredTable, rows: list[int], column: int | None) -> str | None:
    """It may stand on any of an utterance's rows."""
    if column is None:
        return None
    reference = None
    for row in rows:
        if text := " ".join(table.cells[column][row].split()):
            if reference not in (None, text):
                raise UserError(f"{table.place(row, column)}: this utterance already has another reference.")
            reference = text
    return reference
