import csv
import json
from pathlib import Path

import pytest

from tests.helpers import corpus_of, trained


@pytest.fixture(autouse=True)
def models(cli):
    for order in (1, 2):
        trained(corpus_of("a b\na b\nb a\na a"), "mle", order=order).save(f"{order}.lmx")


def test_score_gives_a_table_back_with_a_row_for_each_model_and_word(cli):
    Path("stimuli.csv").write_text("item,condition,sentence\n1,-1,a b\n")
    rows = list(csv.DictReader(cli("score", "1.lmx", "2.lmx", "--text", "stimuli.csv").out.splitlines()))
    assert list(rows[0]) == [
        "item",
        "condition",
        "sentence",
        "model",
        "position",
        "word",
        "bits",
        "unknown",
        "spelling_bits",
    ]
    assert [(row["condition"], row["word"]) for row in rows] == [("-1", "a"), ("-1", "b"), ("-1", "</s>")] * 2
    assert [2 ** -float(row["bits"]) for row in rows[3:]] == pytest.approx([3 / 4, 2 / 5, 2 / 3])
    assert cli("score", "2.lmx", "--text", "stimuli.csv", "--out", "stimuli.csv").status == 1


def test_score_writes_the_sentences_of_a_text_to_a_file(cli):
    Path("text.txt").write_text("a b\nb b\n")
    assert cli("score", "2.lmx", "--text", "text.txt", "--per", "sentence", "--out", "out.csv").status == 0
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8").splitlines()))
    assert [(row["sentence"], row["text"]) for row in rows] == [("1", "a b"), ("2", "b b")]
    assert [2 ** -float(row["bits"]) for row in rows] == pytest.approx([1 / 5, 0])


def test_pairs_reports_each_group(cli):
    Path("pairs.tsv").write_text("phenomenon\tgood\tbad\nx\ta b\tb b\ny\tb b\ta b\ny\ta b\ta b\n")
    result = json.loads(cli("pairs", "2.lmx", "pairs.tsv", "--json").out)
    assert (result["pairs"], result["accuracy"]) == (3, 0.5)
    assert {name: group["accuracy"] for name, group in result["groups"].items()} == {"x": 1, "y": 0.25}
    assert "25.0%" in cli("pairs", "2.lmx", "pairs.tsv").out
