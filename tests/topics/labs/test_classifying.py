import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize_documents
from lmexplorer.topics.labs.classifying.classifiers import Classifiers
from lmexplorer.topics.labs.classifying.lab import ClassifyingSettings, evaluate, read_labelled, train
from lmexplorer.topics.labs.examples import example


def documents(*rows):
    return [Document("", text, label) for label, text in rows]


def test_bayes_rule_by_hand():
    text = tokenize_documents(documents(("x", "a a"), ("x", "a"), ("y", "b")), Reading())
    classifiers = Classifiers.fit(text, 1, 0.1)
    # Witten-Bell over a, b, </s> and <unk>: (count + types / 4) / (tokens + types). The new word is ignored.
    x, y = 2 / 3 * (0.5 / 7) * (2.5 / 7), 1 / 3 * (1.5 / 4) * (1.5 / 4)
    assert classifiers.classify("b new")["Language models"] == pytest.approx([x / (x + y), y / (x + y)])
    assert [classifiers.heaviest(label, 1)[0][0] for label in (0, 1)] == ["a", "b"]
    report = evaluate(classifiers, documents(("x", "a"), ("x", "b"), ("y", "b"), ("y", "b")), "y")
    assert report.scores["Maxent"] == {"Accuracy": 3 / 4, "F1": 2 * 2 / (3 + 2)}


def test_the_example_beats_guessing():
    scores = train(example("topics.csv"), ClassifyingSettings()).report.evaluation.scores
    assert scores["Commonest class"]["Accuracy"] == pytest.approx(1 / 3)
    assert min(scores[method]["Accuracy"] for method in ("Maxent", "Language models")) > 0.75


def test_a_test_folder_is_held_out(tmp_path):
    for name in ("train/sun/1", "train/sun/2", "train/rain/1", "test/rain/1"):
        (path := tmp_path / f"{name}.txt").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"Much {path.parent.name} on day {path.stem} of {name[:4]}.")
    report = train(Source.of(tmp_path), ClassifyingSettings()).report
    assert report.sizes == "3 texts to learn from, 1 held out"
    assert report.evaluation.scores["Maxent"]["Accuracy"] == 1


def test_labels_as_people_type_them(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "text,label\na,Sport.\nb,sport\nc,sport\nd,\ne,art|sport\nf,art\n"
    )

    def labels(**settings):
        return [each.label for each in read_labelled(Source.of(path), ClassifyingSettings(**settings))]

    assert labels() == ["sport"] * 3 + ["art"]
    assert labels(target="art") == ["not art"] * 3 + ["art"] * 2
    with pytest.raises(UserError, match="too few texts"):
        train(Source.of(path), ClassifyingSettings())
    path.write_text("text,score\nOne text,1\n")
    with pytest.raises(UserError, match="no texts with labels"):
        labels()
