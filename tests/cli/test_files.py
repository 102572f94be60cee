"""What the commands read and write: no input is lost, and a file is what its name says."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PROSE = "Mr. Fox ran home, and the hen didn't. “Stay,” said the Hen. The fox ran on!\n"
TRAIN = ("train", "f", "--model", "witten-bell", "--out")


@pytest.fixture(autouse=True)
def folder(cli):
    Path("f").mkdir()
    Path("f/train.txt").write_text(PROSE, "utf-8")
    assert cli(*TRAIN, "m.lmx").status == 0


@pytest.mark.parametrize("link", [None, Path.hardlink_to, Path.symlink_to])
def test_a_file_inside_the_corpus_is_not_replaced(cli, link):
    target = Path("f/train.txt")
    if link:
        link(Path("out.lmx"), target.resolve())
        if not Path("out.lmx").exists():
            pytest.skip("Wine's CreateSymbolicLink reports success, and makes no link")
    outcome = cli(*TRAIN, "out.lmx" if link else target)
    assert outcome.status == 1 and "would replace" in outcome.err
    assert target.read_text("utf-8") == PROSE


def test_a_file_inside_the_dev_or_scored_folder_is_not_replaced(cli):
    Path("g").mkdir()
    Path("g/t.csv").write_text("text\nThe hen ran.\n")
    assert "would replace" in cli("plot", "perplexity", "m.lmx", "--text", "g", "--out", "g/t.csv").err
    assert "would replace" in cli(*TRAIN, "g/t.csv", "--dev", "g").err
    assert Path("g/t.csv").read_text() == "text\nThe hen ran.\n"


@pytest.mark.parametrize("name", ["f/m.arpa", "f/m.arpa.gz", "f/m.lmx"])
def test_a_model_in_the_folder_is_no_part_of_the_corpus(cli, name):
    scores = []
    for _ in range(2):
        assert cli(*TRAIN, name).status == 0
        scores.append(cli("eval", name, "f/train.txt").out)
    assert scores[0] == scores[1] != ""


def test_train_writes_what_the_name_says(cli):
    cli(*TRAIN, "n.arpa.gz")
    assert b"\\data\\" in gzip.decompress(Path("n.arpa.gz").read_bytes())
    outcome = cli("train", "missing.txt", "--model", "lstm", "--out", "n.arpa")
    assert "no back-off form" in outcome.err


@pytest.mark.skipif(os.name == "nt", reason="there is no /dev/stdout")
def test_standard_output_is_appended_to():
    Path("log").write_text("earlier\n")
    with Path("log").open("ab") as log:
        command = [sys.executable, "-m", "lmexplorer", "arpa", "m.lmx", "--out", "/dev/stdout"]
        subprocess.run(command, stdout=log, check=True)
    written = Path("log").read_text("utf-8")
    assert written.startswith("earlier\n") and written.endswith("\\end\\\n")


def test_our_own_arpa_export_reads_prose_as_the_model_does(cli):
    cli("arpa", "m.lmx", "--out", "m.arpa")
    Path("new.txt").write_text("The Hen ran home. “Mr. Fox didn't,” said the owl.", "utf-8")
    own, exported = (json.loads(cli("eval", name, "new.txt", "--json").out) for name in ("m.lmx", "m.arpa"))
    for name in ("tokens", "oov", "perplexity"):
        assert exported[name] == pytest.approx(own[name], rel=1e-5)


@pytest.mark.parametrize(
    "command",
    [
        ("predict", "turtle.lm", "go"),
        ("explain", "turtle.lm", "go", "LEFT"),
        ("generate", "turtle.lm", "--context", "go"),
        ("plot", "next-word", "turtle.lm", "--context", "go", "--out", "a.csv"),
    ],
)
def test_unknown_context_words_are_named(cli, command):
    unigrams = "-99 <s> 0\n-0.5 </s>\n-0.5 GO 0\n-0.5 LEFT 0\n"
    arpa = f"\\data\\\nngram 1=4\nngram 2=1\n\n\\1-grams:\n{unigrams}\n\\2-grams:\n-0.1 GO LEFT\n\n\\end\\\n"
    Path("turtle.lm").write_text(arpa)
    outcome = cli(*command)
    assert outcome.status == 0 and "“go”" in outcome.err and "“GO”" in outcome.err
    assert "“GO”" not in cli(*(word.replace("go", "GO") for word in command)).err


def test_plot_reads_a_column_in_an_encoding(cli):
    Path("t.dat").write_bytes(
        "a,b\nThe hen ran.,Some much longer words that are not wanted\n".encode("cp500")
    )
    options = ("--encoding", "cp500", "--format", "csv", "--column", "a")
    assert cli("plot", "coloured-text", "m.lmx", "--text", "t.dat", *options, "--out", "o.csv").status == 0
    assert "hen" in Path("o.csv").read_text("utf-8") and "wanted" not in Path("o.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("command", "content"),
    [
        (["tag"], "".join(f"the/D dog{n}/N runs/V\n" for n in range(20))),
        (["classify"], "text,label\n" + "".join(f"some word{n} here,{'ab'[n % 2]}\n" for n in range(40))),
        (["rescore", "m.lmx"], "the {*fox/box} ran\n"),
    ],
)
def test_the_labs_take_an_encoding(cli, command, content):
    name = "data.csv" if command == ["classify"] else "data.txt"
    Path(name).write_bytes(content.encode("cp500"))
    outcome = cli(*command, name, "--encoding", "cp500")
    assert outcome.status == 0, outcome.err


def test_train_takes_another_models_vocabulary(cli):
    Path("other.txt").write_text("The owl ran.")
    cli("train", "other.txt", "--model", "witten-bell", "--vocabulary", "m.lmx", "--out", "n.lmx")
    own, borrowed = (json.loads(cli("predict", m, "", "--top", 0, "--json").out) for m in ("m.lmx", "n.lmx"))
    assert {each["word"] for each in own} == {each["word"] for each in borrowed}
    assert "would replace" in cli(*TRAIN, "m.lmx", "--vocabulary", "m.lmx").err


@pytest.mark.parametrize(
    "arguments",
    [
        ("long-run", "--top", 3),
        ("sentence-path", "--context", "the fox ran"),
        ("random-walk", "--set", "steps=3", "--set", "seed=2"),
        ("sentences", "--text", "f", "--set", "show=best"),
        ("hypotheses", "--context", "the {fox/box}"),
    ],
)
def test_the_other_plots_of_a_model(cli, arguments):
    outcome = cli("plot", arguments[0], "m.lmx", *arguments[1:], "--out", "o.csv")
    assert outcome.status == 0, outcome.err
    assert len(Path("o.csv").read_text("utf-8").splitlines()) > 1
    assert cli("plot", arguments[0], "m.lmx", *arguments[1:], "--set", "no=1", "--out", "o.csv").status == 1


def test_asking_a_model_imports_no_topic_and_no_plotting():
    script = (
        "import sys; from lmexplorer.__main__ import main\n"
        "for sys.argv[1:] in map(str.split, ['predict m.lmx the', 'explain m.lmx a b', 'generate m.lmx']):\n"
        "    assert main() == 0\n"
        "assert not [name for name in sys.modules if '.topics.' in name and name.count('.') > 2]\n"
        "assert not {'lmexplorer.figures', 'scipy', 'numba', 'matplotlib'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
