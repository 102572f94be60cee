"""Learning from a list of word pairs, and scoring on words that were held out."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.evaluation import Evaluation
from lmexplorer.topics.labs.held_out import HeldOutSettings, divide
from lmexplorer.topics.labs.report import NoticeKeeper, TrainedLab, make_report
from lmexplorer.topics.labs.transliteration.model import ORDER, Transliterator
from lmexplorer.topics.labs.transliteration.pairs import WordPair, read_pairs


@dataclass(frozen=True)
class TransliterationSettings(HeldOutSettings):
    order: int = setting(ORDER, "The n of the n-gram model over letter pairs.", low=1, high=10, more=True)


def errors(model: Transliterator, pairs: Sequence[WordPair], monitor: Monitor = SILENT) -> dict[str, float]:
    """Edits for each character of the right words, and the share of first choices that are wrong."""
    edits = []
    for number, (latin, native) in enumerate(pairs):
        monitor.progress(number / len(pairs), "Spelling the held-out words")
        edits.append(Levenshtein.distance("".join(word for word, _ in model.candidates(latin, 1)), native))
    return {
        "Character error": sum(edits) / sum(len(pair.native) for pair in pairs),
        "Word error": sum(map(bool, edits)) / len(pairs),
    }


def train(
    source: Source, settings: TransliterationSettings, monitor: Monitor = SILENT
) -> TrainedLab[Transliterator]:
    """Once it has been scored, the model also learns the pairs that were kept from it."""
    monitor = NoticeKeeper(monitor, source)
    pairs = [pair for path in source.paths for pair in read_pairs(path, monitor, settings.encoding)]
    test_set = read_pairs(source.test, monitor, settings.encoding) if source.test else []
    # Pairs are told apart by the native word, so that all its Latin spellings go to one side.
    pairs.sort(key=lambda pair: pair.native)
    division = divide(pairs, test_set, lambda pair: pair.native, "pairs", settings, monitor)
    letters = Transliterator.fit(division.training, 1, monitor.part(0, 0.1))
    model = Transliterator.fit(division.training, settings.order, monitor.part(0.1, 0.2))
    scores = {
        "Letter by letter": errors(letters, division.held_out, monitor.part(0.2, 0.4)),
        f"Pair {settings.order}-gram": errors(model, division.held_out, monitor.part(0.4, 0.9)),
    }
    if len(division.training) < len(pairs):
        model = Transliterator.fit(pairs, settings.order, monitor.part(0.9, 1))
    report = make_report(source, settings, division, "pairs", monitor.notices, Evaluation(scores))
    return TrainedLab(model, report)
