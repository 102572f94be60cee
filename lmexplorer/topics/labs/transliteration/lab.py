"""Learning from a list of word pairs, and scoring on words that were held out."""

from collections.abc import Sequence
from dataclasses import dataclass

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.core.store import Record
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.held_out import HeldOut, Reporter
from lmexplorer.topics.labs.transliteration.model import ORDER, Transliterator
from lmexplorer.topics.labs.transliteration.pairs import Pair, read_pairs


@dataclass(frozen=True)
class Transliterating(HeldOut):
    order: int = setting(ORDER, "The n of the n-gram model over letter pairs.", low=1, high=10, more=True)


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def errors(model: Transliterator, pairs: Sequence[Pair], monitor: Monitor = SILENT) -> dict[str, float]:
    """Edits for each character of the right words, and the share of first choices that are wrong."""
    edits = []
    for number, (latin, native) in enumerate(pairs):
        monitor.progress(number / len(pairs), "Spelling the held-out words")
        edits.append(edit_distance("".join(word for word, _ in model.candidates(latin, 1)), native))
    return {
        "Character error": sum(edits) / sum(len(pair.native) for pair in pairs),
        "Word error": sum(map(bool, edits)) / len(pairs),
    }


def train(source: Source, settings: Transliterating, monitor: Monitor = SILENT) -> Record:
    """The "model" and its "report". Once scored, the model also learns any pairs that were held out."""
    monitor = Reporter(monitor)
    taught = pairs = [pair for path in source.paths for pair in read_pairs(path, monitor)]
    if source.test:
        tested = read_pairs(source.test, monitor)
    else:
        # All the Latin spellings of a word go to one side, or the score would flatter.
        held = set(settings.split(sorted({pair.native for pair in pairs}), "words")[1])
        taught, tested = ([pair for pair in pairs if (pair.native in held) == side] for side in (False, True))
    letters = Transliterator.fit(taught, 1, monitor.part(0, 0.1))
    model = Transliterator.fit(taught, settings.order, monitor.part(0.1, 0.2))
    scores = {
        "Letter by letter": errors(letters, tested, monitor.part(0.2, 0.4)),
        f"Pair {settings.order}-gram": errors(model, tested, monitor.part(0.4, 0.9)),
    }
    if not source.test:
        model = Transliterator.fit(pairs, settings.order, monitor.part(0.9, 1))
    report = monitor.report(source, settings, "pairs", len(taught), len(tested))
    return {"model": model.state(), "report": report | {"scores": scores}}
