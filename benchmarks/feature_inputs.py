"""Files of any size for the features to work on. All but the count table are made of the first corpus."""

import csv
import random
from functools import cache
from itertools import cycle, islice, product

import lmexplorer


@cache
def _written():
    return list(lmexplorer.catalogue_corpus("sotu").parts["train"].written)


def sentences(count):
    """Of ten words at most."""
    return [" ".join(each.split()[:10]) for each in islice(cycle(_written()), count)]


def _table(data, name, header, rows):
    path = data.scratch / f"{name}-{len(rows)}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def _swapped(sentence, rng):
    words = sentence.split()
    one, other = rng.randrange(len(words)), rng.randrange(len(words))
    words[one], words[other] = words[other], words[one]
    return " ".join(words)


def stimuli_file(data, count):
    rows = [(n // 4, "abcd"[n % 4], each) for n, each in enumerate(sentences(count))]
    return _table(data, "stimuli", ("item", "condition", "sentence"), rows)


def pairs_file(data, count):
    rng = random.Random(0)
    return _table(data, "pairs", ("good", "bad"), [(each, _swapped(each, rng)) for each in sentences(count)])


def n_best_file(data, count):
    """Ten hypotheses for each utterance."""
    rng = random.Random(0)
    rows = [
        (number, -rng.uniform(40, 60), _swapped(said, rng), said)
        for number, said in enumerate(sentences(count // 10))
        for _ in range(10)
    ]
    return _table(data, "n-best", ("utterance", "log_score", "text", "reference"), rows)


def counts_file(data, count):
    rng, words = random.Random(0), [f"word{number}" for number in range(int(count**0.5) + 1)]
    rows = [(" ".join(pair), rng.randint(1, 50)) for pair in islice(product(words, words), count)]
    return _table(data, "counts", ("ngram", "count"), rows)


def novels_file(data, megabytes, number=0):
    """A stretch of the novels. Each `number` gives another."""
    path, size = data.scratch / f"novels-{megabytes}-{number}.txt", int(megabytes * 1e6)
    with data.novels().open(encoding="utf-8") as novels:
        path.write_text(novels.read((number + 1) * size)[-size:], "utf-8")
    return path


def trigram_file(data):
    path = data.scratch / "first-trigram.lmx"
    if not path.exists():
        lmexplorer.train(lmexplorer.catalogue_corpus("sotu"), "modified-kneser-ney").save(path)
    return path
