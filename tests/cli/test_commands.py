import json
import subprocess
import sys
from pathlib import Path

import pytest

import lmexplorer
from tests.helpers import SAM, TOY, random_text


@pytest.fixture
def toy(cli):
    Path("toy.txt").write_text(TOY)
    assert cli("train", "toy.txt", "--model", "mle", "--order", 2, "--out", "toy.lmx").status == 0
    return "toy.lmx"


def test_tokenize(cli):
    Path("a.txt").write_text("Mr. Fox ran. किताब पढ़ो।", "utf-8")
    assert cli("tokenize", "a.txt").out.splitlines()[1:] == ["किताब पढ़ो ।"]
    assert cli("tokenize", "a.txt", "--tokens", "spaces").out.startswith("Mr. Fox ran. किताब")


def test_eval(cli, toy):
    Path("seen.txt").write_text("red hen runs")
    Path("unseen.txt").write_text("red owl runs")
    seen = json.loads(cli("eval", toy, "seen.txt", "--json").out)
    assert (seen["tokens"], seen["oov"], seen["perplexity"]) == (4, 0, pytest.approx(3**0.25))
    unseen = cli("eval", toy, "unseen.txt", "--json")
    assert json.loads(unseen.out).items() >= {"oov": 1, "perplexity": None, "bits_per_token": None}.items()
    assert "“red <unk>”" in unseen.err
    assert (seen["characters"], seen["log_probability"]) == (13, pytest.approx(-1.58496, abs=1e-5))
    assert seen["bits_per_character"] == pytest.approx(sum(seen["parts_per_character"].values()))
    printed = cli("eval", toy, "seen.txt").out
    assert printed.startswith("Bits per character") and "1.316" in printed


def test_predict(cli, toy):
    everything = json.loads(cli("predict", toy, "", "--top", 0, "--json").out)
    assert everything[0] == {"word": "red", "probability": pytest.approx(2 / 3)}
    assert len(everything) == 8
    assert cli("predict", toy, "Blue", "--top", 1).out.split() == ["fox", "1"]


def test_explain(cli):
    Path("sam.txt").write_text(SAM)
    options = ("--order", 2, "--set", "lambda=1", "--conventions", "nltk")
    cli("train", "sam.txt", "--model", "add-lambda", *options, "--out", "m")
    assert "(2 + 1) / (3 + 1 × 12)" in cli("explain", "m", "I am", "Sam").out


def test_generate(cli, toy):
    lines = cli("generate", toy, "--seed", 3, "--sentences", 20).out.splitlines()
    assert len(lines) == 20 and all(len(line.split()) == 3 for line in lines)
    assert cli("generate", toy, "--seed", 3).out.splitlines() == lines[:5]


def test_an_arpa_export_scores_like_its_model_and_like_the_api(cli):
    Path("train.txt").write_text(random_text(0))
    Path("test.txt").write_text(random_text(0, sentences=320))
    cli("train", "train.txt", "--model", "kneser-ney", "--tokens", "spaces", "--out", "m")
    assert cli("arpa", "m", "--out", "m.arpa").status == 0
    model = lmexplorer.train(lmexplorer.load_corpus("train.txt", tokens="spaces"), "kneser-ney", order=3)
    for file in ("m", "m.arpa"):
        printed = json.loads(cli("eval", file, "test.txt", "--json").out)
        assert printed["perplexity"] == pytest.approx(model.evaluate("test.txt").perplexity, rel=1e-5)


def test_holding_out_a_dev_text_is_announced(cli):
    Path("train.txt").write_text(random_text(0, sentences=50))
    outcome = cli("train", "train.txt", "--model", "lstm", "--seed", 1, "--out", "m")
    assert (outcome.status, outcome.out) == (0, "") and "held out" in outcome.err


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        ("tokenize missing.txt", "missing.txt"),
        ("tokenize empty.txt", "empty"),
        ("tokenize toy.lmx", "not text"),
        ("tokenize toy.txt --encoding klingon", "klingon"),
        ("tokenize toy.txt --tokens letters", "tokens must be one of words"),
        ("train toy.txt --model mle --order 11 --out m", "from 1 to 10"),
        ("train toy.txt --model magic --out m", "no model 'magic'"),
        ("train toy.txt --model mle --set order --out m", "KEY=VALUE"),
        ("train toy.txt --model mle --out toy.txt", "would replace"),
        ("train toy.txt --model mle --out nowhere/m", "no folder"),
        ("train toy.txt", "required"),
        ("eval cut.lmx toy.txt", "damaged"),
        ("eval toy.txt toy.txt", "ARPA"),
        ("eval missing.lmx toy.txt", "missing.lmx"),
        ("predict toy.lmx red --top -1", "0 or more"),
        ("explain toy.lmx red fox,hen", "one token"),
        ("trian toy.txt", "neither a file, a folder nor a command"),
    ],
)
def test_bad_input_is_one_clear_line(cli, toy, argv, cause):
    Path("empty.txt").touch()
    Path("cut.lmx").write_bytes(Path(toy).read_bytes()[:-20])
    outcome = cli(*argv.split())
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert cause in outcome.err
    assert Path("toy.txt").read_text() == TOY


def test_the_ngram_commands_import_nothing_heavy(cli, toy):
    script = (
        "import sys; from lmexplorer.__main__ import main\n"
        "for sys.argv[1:] in map(str.split, ['train toy.txt --model katz --out m', 'eval m toy.txt']):\n"
        "    assert main() == 0\n"
        "assert not {'PySide6', 'scipy', 'numba', 'matplotlib', 'pandas'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("kind", "suffix", "expected"),
    [
        ("next-word", "csv", b"hen,0.5"),
        ("markov", "svg", b">hen<"),
        ("smoothing", "png", b"\x89PNG"),
        ("perplexity", "pdf", b"%PDF"),
    ],
)
def test_plot(cli, toy, kind, suffix, expected):
    outcome = cli(
        "plot", kind, toy, toy, "--context", "red", "--text", "toy.txt", "--out", f"figure.{suffix}"
    )
    assert outcome == (0, "", "")
    assert expected in Path(f"figure.{suffix}").read_bytes()
