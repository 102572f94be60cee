"""Long documents: how they are cut and held out, and that no score flatters."""

from itertools import groupby

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.classifying.lab import read_division, train
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings
from tests.books import book


@pytest.fixture
def classes(tmp_path):
    """Write files, and give a source with each file or folder at the top as a class."""

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return Source.of(*dict.fromkeys(tmp_path / name.split("/")[0] for name in files))

    return write


def accuracy(trained, method="Language models"):
    return trained.report.evaluation.scores[method]["Accuracy"]


def test_two_books_are_cut_and_held_out_in_runs(classes):
    first = book(1, sentences=1000)
    division, cutting = read_division(classes({"z.txt": first, "a.txt": book(2)}), ClassifyingSettings())
    assert cutting == "passages of about 100 words, held out by runs within documents"
    assert division.training[0].label == "z"
    held, learned = (
        [each.text for each in part if each.label == "z"] for part in (division.held_out, division.training)
    )
    assert (len(held), len(learned)) == (20, 80)
    in_order = sorted(held + learned, key=first.index)
    assert "".join(in_order) == first
    assert [len(list(run)) for is_held, run in groupby(in_order, held.__contains__) if is_held] == [4] * 5


def test_nothing_is_learned_from_held_out_passages(classes):
    numbered = "".join(f"only{n} {line}\n" for n, line in enumerate(book(1).splitlines()))
    scored = train(classes({"a.txt": numbered, "b.txt": book(2)}), ClassifyingSettings()).model
    held = {word for text in scored.texts.texts for word in text.split() if word.startswith("only")}
    known = {word for word in scored.classifiers.vocabulary.words if word.startswith("only")}
    assert held and not held & known and len(held | known) == 300


def test_one_author_under_two_names_scores_as_chance_though_the_books_repeat(classes):
    files = {
        f"{n}.txt": book(n, sentences=1000) + "One more line.\n" + book(n, sentences=1000) for n in (1, 2)
    }
    trained = train(classes(files), ClassifyingSettings(order=3, passage=30))
    assert 0.35 < accuracy(trained) < 0.65 and "repeat an earlier passage" in trained.report.notices[0]


def test_no_author_is_on_both_sides(classes):
    names = [f"{'xy'[n % 2]}/writer{n} {year}.txt" for n in range(10) for year in (1990, 1991)]
    source = classes({name: book(seed, sentences=30) for seed, name in enumerate(names)})
    division, _ = read_division(source, ClassifyingSettings(passage=50))
    held, learned = (
        {each.name.split()[0] for each in part} for part in (division.held_out, division.training)
    )
    assert len(held) == 2 and len(learned) == 8


def test_many_documents_are_held_out_whole(classes):
    source = classes({f"{'xy'[n % 2]}/{n}.txt": book(n, sentences=30) for n in range(20)})
    division, _ = read_division(source, ClassifyingSettings(passage=50))
    held, learned = ({each.name for each in part} for part in (division.held_out, division.training))
    assert len(held) == 4 and len(learned) == 16
    assert read_division(source, ClassifyingSettings())[1] == ""


def test_other_books_as_the_test_set(tmp_path):
    for seed, name in enumerate(("train/x", "train/y", "test/x", "test/y")):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "book.txt").write_text(book(seed, f"{name[-1]}ish"))
    trained = train(Source.of(tmp_path), ClassifyingSettings())
    assert trained.report.sizes == "60 passages to learn from, 60 held out" and accuracy(trained) > 0.8


def test_unequal_classes_are_shown_beside_the_baseline(classes):
    report = train(
        classes({"a.txt": book(1, sentences=750), "b.txt": book(2, sentences=250)}), ClassifyingSettings()
    ).report
    assert report.evaluation.scores["Commonest class"]["Accuracy"] == 0.75
    assert "The held-out classes are unequal: a 75.0% and b 25.0%." in report.notices


def test_error_falls_with_length_and_with_size(classes):
    source = classes({"a.txt": book(1, "upon", sentences=1000), "b.txt": book(2, "soon", sentences=1000)})
    trained = train(source, ClassifyingSettings(order=2))
    by_length, by_size = trained.model.by_length, trained.model.by_size
    # There are 10 runs of 400 words, so no piece is longer, and none spans two runs.
    assert [(point.tokens, point.texts) for point in by_length[-3:]] == [(50, 80), (100, 40), (200, 20)]
    assert by_length[0].errors["Language models"] > 0.4 and by_length[-1].errors["Language models"] < 0.1
    assert by_size[-1].tokens == 16_000 and by_size[-2].tokens == 8_000
    assert by_size[-1].errors["Maxent"] == pytest.approx(1 - accuracy(trained, "Maxent"))
    assert by_size[0].errors["Language models"] > by_size[-1].errors["Language models"]


def test_the_curve_ends_where_a_class_has_no_text_so_long(classes):
    rows = [
        f"long,{' '.join(book(n, sentences=6).split())}\nshort,{book(-n - 500, sentences=1)}"
        for n in range(200)
    ]
    trained = train(classes({"a.csv": "label,text\n" + "".join(rows)}), ClassifyingSettings())
    assert trained.model.by_length[-1].tokens == 10


def test_a_piece_is_classed_without_the_words_before_it(classes):
    # The same words in another order: one word alone says nothing, and a pair says all.
    a, b = (" ".join(f"{order} n{n}." for n in range(400)) for order in ("p q r", "r q p"))
    source = classes({"a.txt": a.replace(". ", ".\n"), "b.txt": b.replace(". ", ".\n")})
    by_length = train(source, ClassifyingSettings(order=2, passage=20)).model.by_length
    errors = np.array([point.errors["Language models"] for point in by_length])
    assert errors[0] > 0.35 and errors[2] == 0


@pytest.mark.parametrize(
    ("second", "message"), [(book(1), "also in another class"), ("Too little.", "b is too short")]
)
def test_books_that_cannot_be_told_apart_fairly(classes, second, message):
    with pytest.raises(UserError, match=message):
        train(classes({"a.txt": book(1), "b.txt": second}), ClassifyingSettings())
