import random

import pytest

from lmexplorer.core import store
from lmexplorer.core.monitor import SILENT
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.classifying import lab as classifying
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings
from lmexplorer.topics.labs.held_out import HeldOutSettings, divide
from lmexplorer.topics.labs.report import NoticeKeeper
from lmexplorer.topics.labs.tagging import lab as tagging
from lmexplorer.topics.labs.transliteration import lab as transliteration

LETTERS = "abcdefghijklmnopqrst"


def random_words(draw, count):
    return ["".join(draw.choices(LETTERS, k=6)) for _ in range(count)]


def texts_with_random_labels(draw):
    rows = [(draw.choice("xy"), " ".join(random_words(draw, 4))) for _ in range(200)]
    forms = (str, str.upper, lambda text: text.replace(" ", "  "))
    return "label,text\n" + "".join(f"{label},{form(text)}\n" for form in forms for label, text in rows)


def sentences_with_random_tags(draw):
    lines = [" ".join(f"{word}/{draw.choice('XY')}" for word in random_words(draw, 4)) for _ in range(100)]
    return "\n".join([*lines, *map(str.upper, lines), *lines])


@pytest.mark.parametrize("own_test_file", [False, True])
@pytest.mark.parametrize(
    ("train", "settings", "write", "name"),
    [
        (classifying.train, ClassifyingSettings(), texts_with_random_labels, "a.csv"),
        (tagging.train, tagging.TaggingSettings(), sentences_with_random_tags, "a.txt"),
    ],
)
def test_repeated_examples_with_random_answers_score_as_chance(
    train, settings, write, name, own_test_file, tmp_path
):
    (path := tmp_path / name).write_text(write(random.Random(0)))
    report = train(Source.of(path, test=path if own_test_file else None), settings).report
    assert all(0.3 < score["Accuracy"] < 0.7 for score in report.evaluation.scores.values())
    assert any("overlaps" in notice for notice in report.notices) == own_test_file
    assert "held out together" in str(report.notices) and len(set(report.notices)) == len(report.notices)


@pytest.mark.parametrize("own_test_file", [False, True])
def test_random_spellings_cannot_be_learned_from_their_capitals(own_test_file, tmp_path):
    draw = random.Random(0)
    pairs = [(word, "".join(draw.choices("абвгдежзик", k=6))) for word in random_words(draw, 40)]
    (path := tmp_path / "a.tsv").write_text(
        "".join(f"{a}\t{b}\n{a}\t{b.title()}\n" for a, b in pairs), "utf-8"
    )
    source = Source.of(path, test=path if own_test_file else None)
    report = transliteration.train(source, transliteration.TransliterationSettings()).report
    assert report.evaluation.scores["Pair 6-gram"]["Character error"] > 0.7


@pytest.mark.parametrize(
    ("test_set", "training", "held_out", "notice"),
    [
        ("xy", "abcd", "xy", None),
        ("Ay", "bcd", "Ay", "1 of its 2 texts occur there too. They were left out of training."),
        ("abcy", "abcd", "y", "3 of its 4 texts occur there too. They were left out of the score."),
    ],
)
def test_overlap_with_a_test_set_is_removed_and_reported(test_set, training, held_out, notice):
    monitor = NoticeKeeper(SILENT, Source())
    division = divide("abcd", test_set, str, "texts", HeldOutSettings(), monitor)
    assert (division.training, division.held_out) == (list(training), list(held_out))
    assert [each.partition(": ")[2] for each in monitor.notices] == ([notice] if notice else [])


def test_what_is_saved_names_files_without_their_paths(tmp_path):
    (folder := tmp_path / "private").mkdir()
    for name, words in (("train.txt", "the/D dog/N"), ("test.txt", "a/D cat/N")):
        (folder / name).write_text(f"{words}\n" * 9 + "no/D tag/\n")
    trained = tagging.train(
        Source.of(folder / "train.txt", test=folder / "test.txt"), tagging.TaggingSettings()
    )
    store.write(saved := tmp_path / "saved", "project", trained.record())
    assert [notice.partition(":")[0] for notice in trained.report.notices] == ["train.txt", "test.txt"]
    assert b"private" not in saved.read_bytes()
