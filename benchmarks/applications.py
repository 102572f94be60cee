"""The labs on public data, beside their peers. Each function takes the folder that holds the data."""

import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lmexplorer.apps.classifying import lab as classifying
from lmexplorer.apps.tagging import lab as tagging
from lmexplorer.apps.tagging.reading import read_tagged
from lmexplorer.apps.tagging.training import fit
from lmexplorer.apps.transliteration.lab import errors
from lmexplorer.apps.transliteration.model import Transliterator
from lmexplorer.apps.transliteration.pairs import read_pairs
from lmexplorer.text.loading import Source


def _timed(work: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    began = time.perf_counter()
    return work(*args), time.perf_counter() - began


def transliteration(data: Path) -> dict[str, float]:
    """Dakshina Hindi: trained on the training lexicon, and scored on every line of the dev lexicon."""
    train, dev = (
        read_pairs(data / f"dakshina-hi/hi.translit.sampled.{part}.tsv") for part in ("train", "dev")
    )
    model, seconds = _timed(Transliterator.fit, train)
    found, spelling = _timed(errors, model, dev)
    return found | {"Seconds to train": seconds, "Seconds a word": spelling / len(dev)}


def parts_of_speech(data: Path) -> dict[str, dict[str, float]]:
    """UD-EWT test, universal tags. Times run from sentences in memory to a trained tagger."""
    from nltk.probability import LidstoneProbDist
    from nltk.tag import HiddenMarkovModelTrainer, PerceptronTagger

    train, test = (read_tagged(data / f"ud-ewt/en_ewt-ud-{part}.conllu.gz") for part in ("train", "test"))
    found: dict[str, dict[str, float]] = {}
    for name in ("Maxent", "CRF"):
        taggers, seconds = _timed(fit, train, [name])
        found |= tagging.evaluate(taggers, test)["scores"]
        found[name]["Seconds to train"] = seconds

    taught, tested = ([list(zip(*each, strict=True)) for each in part] for part in (train, test))
    trainer = HiddenMarkovModelTrainer().train_supervised
    hmm, seconds = _timed(trainer, taught, lambda counts, bins: LidstoneProbDist(counts, 0.1, bins))
    found["NLTK HMM"] = {"Accuracy": hmm.accuracy(tested), "Seconds to train": seconds}
    random.seed(0)
    perceptron = PerceptronTagger(load=False)
    _, seconds = _timed(perceptron.train, taught)
    found["NLTK perceptron"] = {"Accuracy": perceptron.accuracy(tested), "Seconds to train": seconds}
    return found


def entities(data: Path) -> dict[str, dict[str, float]]:
    """CoNLL-2002 Spanish, test b, from the words alone."""
    archive = data / "nltk/conll2002.zip"
    train, test = (read_tagged(archive, only=f"conll2002/esp.{part}") for part in ("train", "testb"))
    return dict(tagging.evaluate(fit(train), test)["scores"])


def earnings(data: Path) -> dict[str, dict[str, float]]:
    """Reuters ApteMod in its own split: "earn" against the rest."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import f1_score
    from sklearn.pipeline import make_pipeline

    source, settings = Source.of(data / "nltk/reuters.zip"), classifying.Classifying(target="earn")
    found = classifying.train(source, settings)["report"]["scores"]
    documents = classifying.read_labelled(source, settings)
    train, test = ([each for each in documents if part in each.name] for part in ("/training/", "/test/"))
    peer = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=1000))
    peer.fit([each.text for each in train], [each.label for each in train])
    guessed = peer.predict([each.text for each in test])
    score = f1_score([each.label for each in test], guessed, pos_label="earn")
    return {**found, "scikit-learn": {"F1": float(score)}}


if __name__ == "__main__":
    for benchmark in (transliteration, earnings, entities, parts_of_speech):
        print(benchmark.__name__, benchmark(Path(sys.argv[1])), flush=True)
