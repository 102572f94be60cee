import json
from pathlib import Path

import pytest

from tests.books import book
from tests.helpers import TOY


def test_rescore(cli):
    Path("toy.txt").write_text(TOY)
    cli("train", "toy.txt", "--model", "mle", "--order", 1, "--out", "toy.lmx")
    Path("lines.txt").write_text("{*red/blue} fox\n{red/*blue} fox\n")
    found = json.loads(cli("rescore", "toy.lmx", "lines.txt", "--json").out)
    assert (found["accuracy"], found["lines"][0][0]["posterior"]) == (0.5, pytest.approx(2 / 3))
    assert cli("rescore", "toy.lmx", "{red:0.1/blue:0.9} fox").out.splitlines()[1].startswith("blue fox")
    assert "braces" in cli("rescore", "toy.lmx", "red fox").err


def test_transliterate(cli):
    found = json.loads(cli("transliterate", "--script", "hindi", "--text", "kamal", "--top", 1, "--json").out)
    assert [row["spelling"] for row in found["spellings"]] == ["कमल"]
    assert "model-written" in found["caption"]


def test_tag_with_a_test_file(cli):
    Path("train.txt").write_text("the/D dog/N\n")
    Path("test.txt").write_text("the D\ncat V\n")
    found = json.loads(cli("tag", "train.txt", "--test", "test.txt", "--text", "dog", "--json").out)
    assert (found["scores"]["HMM"], found["tags"][0]["baseline"]) == ({"Accuracy": 0.5, "New words": 0}, "N")
    assert "too few sentences" in cli("tag", "train.txt").err


def test_classify_two_books(cli):
    Path("doyle.txt").write_text(book(1, "upon"))
    Path("austen.txt").write_text(book(2, "soon"))
    command = ("classify", "doyle.txt", "austen.txt", "--prior", "0.7")
    found = json.loads(cli(*command, "--show", "texts", "--json").out)
    assert [(row["class"], round(row["prior"], 6)) for row in found["classes"]] == [
        ("doyle", 0.7),
        ("austen", 0.3),
    ]
    assert {row["document"] for row in found["shown"]} == {"doyle.txt", "austen.txt"}
    cli(*command, "--show", "error by length", "--out", "error.csv")
    assert "Words in a passage" in Path("error.csv").read_text("utf-8")
    assert cli(*command, "--out", "doyle.txt").status != 0


def test_classify(cli):
    found = json.loads(cli("classify", "--text", "Snow and fog", "--json").out)
    assert max(found["classes"], key=lambda row: row["maxent"])["class"] == "weather"
    assert "Commonest class" in cli("classify").out
