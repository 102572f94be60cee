"""Inputs on which language-model toolkits are known to go wrong, through the command line."""

import gzip
import json
import math
import subprocess
import sys
from pathlib import Path

import pytest

from lmexplorer.models.registry import MODELS
from tests.helpers import TOY

SMOOTHED = [
    name for name in MODELS if MODELS[name].startswith("ngram") and name not in ("mle", "stupid-backoff")
]


def train(cli, text, model, *options):
    Path("train.txt").write_text(text, "utf-8")
    outcome = cli("train", "train.txt", "--model", model, "--out", "m.lmx", *options)
    assert outcome.status == 0, outcome.err
    return outcome.err


def score(cli, text, model="m.lmx"):
    Path("test.txt").write_text(text, "utf-8")
    return json.loads(cli("eval", model, "test.txt", "--json").out)


def distribution(cli, context):
    listed = json.loads(cli("predict", "m.lmx", context, "--top", 0, "--json").out)
    return {each["word"]: each["probability"] for each in listed}


@pytest.mark.parametrize("model", SMOOTHED)
@pytest.mark.parametrize("text", [TOY, TOY + "red fox runs\n" * 5])
def test_a_tiny_text_gives_finite_scores_that_sum_to_one(cli, model, text):
    train(cli, text, model, "--order", 3)
    for line, unknown in (("red fox runs", 0), ("red owl runs", 1), ("<s> red <unk> runs </s>", 1)):
        found = score(cli, line)
        assert (found["tokens"], found["oov"]) == (4, unknown) and math.isfinite(found["perplexity"])
    for context in ("", "red fox", "blue hen"):
        assert sum(distribution(cli, context).values()) == pytest.approx(1, abs=1e-9)


def test_katz_sums_to_one_and_stupid_backoff_has_no_perplexity(cli):
    train(cli, "x x y x z z y", "katz")
    for context in (f"{a} {b}" for a in " xyz" for b in " xyz"):
        assert sum(distribution(cli, context).values()) == pytest.approx(1, abs=1e-9)
    train(cli, "x x y x z z y", "stupid-backoff")
    assert "no perplexity" in cli("eval", "m.lmx", "train.txt").err


def test_too_few_counts_of_counts_are_announced(cli):
    assert "counts of counts" in train(cli, "red fox runs", "good-turing")
    assert distribution(cli, "red")["fox"] > 0
    assert "counts of counts" in train(cli, TOY, "modified-kneser-ney", "--tokens", "characters")


def test_the_unknown_rate_stands_beside_a_flattering_perplexity(cli):
    train(cli, TOY, "witten-bell", "--min-count", 2)
    assert score(cli, "qq ww ee")["oov_rate"] == 0.75
    assert "75.0%" in cli("eval", "m.lmx", "test.txt").out


def test_an_arpa_file_scores_the_same_however_it_is_saved(cli):
    train(cli, TOY, "kneser-ney")
    cli("arpa", "m.lmx", "--out", "m.arpa")
    plain, expected = Path("m.arpa").read_bytes(), score(cli, "red owl runs", "m.arpa")
    saved = {
        "a.arpa": plain.replace(b"\n", b"\r\n"),
        "b.arpa": b"By me\n" + plain,
        "c.gz": gzip.compress(plain),
    }
    for name, data in saved.items():
        Path(name).write_bytes(data)
        assert score(cli, "red owl runs", name) == expected


@pytest.mark.parametrize(
    ("text", "tokens", "count"),
    [
        ("किताब पढ़ो", "words", 2),
        ("আমি বাংলা লিখি", "words", 3),
        ("我们喜欢猫。", "words", 6),
        ("我们 喜欢 猫", "spaces", 3),
    ],
)
def test_other_scripts(cli, text, tokens, count):
    Path("a.txt").write_text(text, "utf-8")
    found = cli("tokenize", "a.txt", "--tokens", tokens).out.split()
    assert len(found) == count and "".join(found) == text.replace(" ", "")


@pytest.mark.skipif(sys.platform == "win32", reason="has no /dev/stdout")
def test_a_file_can_be_written_to_a_pipe(cli):
    train(cli, TOY, "kneser-ney")
    command = [sys.executable, "-m", "lmexplorer", "arpa", "m.lmx", "--out", "/dev/stdout"]
    assert b"\\end\\" in subprocess.run(command, capture_output=True, check=True).stdout
