"""Training the taggers."""

from collections.abc import Collection, Sequence
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.libraries import WHEN_MISSING, is_installed
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.maxent.trainers import MaxentOptimiser
from lmexplorer.text.text import END
from lmexplorer.topics.labs.sequences import corpus_of
from lmexplorer.topics.labs.tagging.features import SPECIFIC, WORD, TaggerFeatures, hashes
from lmexplorer.topics.labs.tagging.reading import TaggedSentence
from lmexplorer.topics.labs.tagging.taggers import TAGGERS, TaggerName, Taggers
from lmexplorer.topics.smoothing.methods import smoothed

MOST_TAGS = 500
_CRF_PASSES = 60


def fit(
    sentences: Sequence[TaggedSentence], names: Collection[TaggerName] = TAGGERS, monitor: Monitor = SILENT
) -> Taggers:
    """The baseline and the HMM, which cost next to nothing, and whichever of the others are named."""
    monitor.progress(0, "Finding the features")
    tags = sorted({tag for sentence in sentences for tag in sentence.tags})
    if not 1 < len(tags) <= MOST_TAGS:
        raise UserError(
            f"There must be from 2 to {MOST_TAGS} different tags, not {len(tags):,}: check the tag column."
        )
    index, size = {tag: i for i, tag in enumerate(tags)}, len(tags)
    labels = np.array([index[tag] for sentence in sentences for tag in sentence.tags])
    starts = np.cumsum([0, *(len(sentence.tags) for sentence in sentences[:-1])])
    require_memory(len(labels) * (1500 + 20 * size), "Training these taggers")
    values = hashes([sentence.words for sentence in sentences])
    features = TaggerFeatures.of(values)
    columns = features.columns(values)
    counts = np.zeros((features.count(SPECIFIC), size), np.float32)
    np.add.at(counts, (columns[:, WORD - 1 : SPECIFIC], labels[:, None]), 1)
    # Endings are for guessing at new words, so each word counts once for each of its tags.
    _, once = np.unique(columns[:, WORD].astype(np.int64) * size + labels, return_index=True)
    np.add.at(counts, (columns[once, : WORD - 1], labels[once, None]), 1)
    weights, transitions = {}, {"HMM": _tag_bigrams(np.split(labels, starts[1:]), size)}
    if "CRF" in names and not is_installed("pycrfsuite"):
        monitor.notice(WHEN_MISSING["pycrfsuite"])
        names = [name for name in names if name != "CRF"]
    for name, learn, stage in (("Maxent", _maxent, (0.05, 0.2)), ("CRF", _crf, (0.2, 1))):
        if name in names:
            weights[name], transitions[name] = learn(
                columns, labels, starts, features.count(), monitor.part(*stage)
            )
    return Taggers(tags, features, counts, weights, transitions)


def _tag_bigrams(sentences: list[Ints], size: int) -> Floats:
    corpus = corpus_of("Tags", (list(map(str, labels.tolist())) for labels in sentences))
    model = smoothed(corpus, "witten-bell", 2)
    ids = np.append(corpus.vocabulary.ids(map(str, range(size))), END)
    return np.asarray(np.log2([model.distribution(ids[i : i + 1])[ids] for i in range(size + 1)]))


def _maxent(columns: Ints, labels: Ints, starts: Ints, count: int, monitor: Monitor) -> tuple[Floats, Floats]:
    """A classifier for each word, with the previous tag as one more feature (Ratnaparkhi, 1996)."""
    from scipy import sparse

    from lmexplorer.models.maxent.classifier import Classifier

    size, previous = labels.max() + 1, np.roll(labels, 1)
    previous[starts] = size
    cells = np.column_stack([columns, count + previous])
    rows = np.arange(0, cells.size + 1, cells.shape[1])
    matrix = sparse.csr_array(
        ((cells > 0).ravel(), cells.ravel(), rows), (len(cells), count + size + 1), np.float32
    )
    matrix.eliminate_zeros()
    weights = Classifier.fit(
        matrix, labels, size, MaxentOptimiser(l2=0.3, tolerance=3e-4), monitor
    ).weights / np.float32(np.log(2))
    return weights[:count], np.pad(weights[count:], ((0, 0), (0, 1)))


def _crf(columns: Ints, labels: Ints, starts: Ints, count: int, monitor: Monitor) -> tuple[Floats, Floats]:
    """CRFsuite learns the weights. They are read back as arrays, for the same search as the others."""
    import pycrfsuite

    class Trainer(pycrfsuite.Trainer):
        def message(self, message: str) -> None:
            self.logparser.feed(message)
            monitor.progress(len(self.logparser.iterations) / _CRF_PASSES, "Training the CRF")

    size, names = labels.max() + 1, list(map(str, range(count)))
    trainer = Trainer(params={"c1": 0.02, "c2": 0.1, "max_iterations": _CRF_PASSES})
    trainer.set("feature.possible_transitions", True)
    for rows, tags in zip(np.split(columns, starts[1:]), np.split(labels, starts[1:]), strict=True):
        monitor.progress(0, "Training the CRF")
        trainer.append([[names[i] for i in row if i] for row in rows.tolist()], list(map(str, tags.tolist())))
    # On Windows CRFsuite cannot open a path with an accent in it, so it is given a bare name.
    with TemporaryDirectory() as folder, chdir(folder):
        trainer.train("crf")
        with (tagger := pycrfsuite.Tagger()).open("crf"):
            learned = tagger.info()
    weights, transitions = np.zeros((count, size), np.float32), np.zeros((size + 1, size + 1))
    for table, found in ((weights, learned.state_features), (transitions, learned.transitions)):
        for (row, tag), weight in found.items():
            table[int(row), int(tag)] = weight / np.log(2)
    return weights, transitions
