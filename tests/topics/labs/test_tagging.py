from itertools import product

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.topics.examples import example
from lmexplorer.topics.labs.tagging.features import hashes
from lmexplorer.topics.labs.tagging.lab import TaggingSettings, entities, evaluate, train
from lmexplorer.topics.labs.tagging.reading import TaggedSentence, parse_tagged, read_tagged
from lmexplorer.topics.labs.tagging.taggers import TAGGERS
from lmexplorer.topics.labs.tagging.training import fit

CONLLU = """# text = 1/2 # won't
1\t1/2\t_\tNUM\tCD\t_\t0\troot\t_\t_
2\t#\t_\tSYM\tNN\t_\t1\tdep\t_\t_
3-4\twon't\t_\t_\t_\t_\t_\t_\t_\t_
3\two\t_\tAUX\tMD\t_\t1\tdep\t_\t_
3.1\tgo\t_\tVERB\tVB\t_\t_\t_\t_\t_
"""


@pytest.fixture(scope="module")
def taggers():
    return train(example("parts-of-speech.txt"), TaggingSettings()).model


@pytest.mark.parametrize(
    "text",
    [
        CONLLU,
        CONLLU.replace("\t", "  "),
        "-DOCSTART- x O\n\n1/2 x NUM\r\n# x SYM\r\nwo x AUX",
        "1/2/NUM #/SYM wo/AUX",
    ],
)
def test_every_format_gives_the_same_sentence(text):
    assert parse_tagged(text, "a") == [(("1/2", "#", "wo"), ("NUM", "SYM", "AUX"))]


def test_another_column_and_untagged_text():
    assert parse_tagged(CONLLU, "a", column=5)[0].tags == ("CD", "NN", "MD")
    with pytest.raises(UserError, match="line 2: a word or its tag is missing"):
        parse_tagged("This is only prose,\nwith no tags.", "a")


def test_a_folder_leaves_out_its_index(tmp_path):
    (tmp_path / "ca01").write_text("The/at jury/nn\n")
    (tmp_path / "cats.txt").write_text("ca01 news\n")
    assert read_tagged(tmp_path) == [(("The", "jury"), ("at", "nn"))]


@pytest.mark.parametrize("name", TAGGERS)
def test_only_the_baseline_misses_the_noun_make(taggers, name):
    makes = [taggers.tag(name, text.split())[0][1] for text in ("to make some tea", "the make of this shirt")]
    assert [taggers.tags[i] for i in makes] == ["VERB", "VERB" if name == "Baseline" else "NOUN"]


def test_maxent_scores_are_probabilities_of_the_best_path(taggers):
    words, size = ["light", "work", "watch"], len(taggers.tags)
    own = taggers.weights["Maxent"][taggers.features.columns(hashes([words]))].sum(axis=1)
    odds = np.exp2(own[:, None] + taggers.transitions["Maxent"][:, :size])
    p = odds / odds.sum(axis=2, keepdims=True)
    paths = {(a, b, c): p[0, size, a] * p[1, a, b] * p[2, b, c] for a, b, c in product(range(size), repeat=3)}
    path, lattice = taggers.tag("Maxent", words)
    assert tuple(path) == max(paths, key=paths.get)
    assert 2 ** lattice[-1].max() == pytest.approx(max(paths.values()))


def test_features_stop_at_the_ends_of_a_sentence():
    assert (hashes([["a", "b"], ["c"]])[:, 2:] == hashes([["c"]])).all()


def test_entities_and_their_f1():
    assert entities(["I-A", "I-A", "B-A", "O", "I-A", "I-B"]) == {
        (0, 1, "A"),
        (2, 2, "A"),
        (4, 4, "A"),
        (5, 5, "B"),
    }
    taught = TaggedSentence(("Ann", "Lee", "in", "Rome"), ("B-PER", "I-PER", "O", "B-LOC"))
    tested = TaggedSentence(taught.words, ("B-PER", "B-ORG", "O", "B-LOC"))
    report = evaluate(fit([taught], []), [tested])
    assert report.scores["Baseline"] == {"Accuracy": 3 / 4, "Entity F1": 2 * 1 / (2 + 3)}
    assert report.confusions["Baseline"][report.labels.index("B-ORG"), report.labels.index("I-PER")] == 1
