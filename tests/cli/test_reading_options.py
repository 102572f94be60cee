from pathlib import Path

import pytest

FRENCH = "L’été dernier, nous étions à la mer. Où est passée la clé du garçon ?\n" * 12


@pytest.mark.parametrize(
    "command",
    [
        "tokenize",
        "train --model witten-bell --out n.lmx",
        "eval m.lmx",
        "keystrokes m.lmx",
        "plot perplexity m.lmx --out p.csv --text",
    ],
)
def test_the_option_that_a_refusal_names_is_there(command, cli):
    Path("good.txt").write_text(FRENCH, "utf-8")
    Path("bad.txt").write_bytes(FRENCH.encode() + b"It\x92s late.")
    cli("train", "good.txt", "--model", "witten-bell", "--out", "m.lmx")
    refused = cli(*command.split(), "bad.txt")
    assert refused.status == 1 and refused.err.count("\n") == 1 and "--encoding utf-8" in refused.err
    done = cli(*command.split(), "bad.txt", "--encoding", "utf-8")
    assert done.status == 0 and "in 1 place" in done.err


def test_the_format_can_be_named(cli):
    Path("a.html").write_text("<p>Tea</p>")
    guessed = cli("tokenize", "a.html")
    assert (guessed.out, "Read as HTML" in guessed.err) == ("tea\n", True)
    assert cli("tokenize", "a.html", "--format", "plain").out.startswith("< p > tea")


def test_no_file_inside_a_folder_that_is_read_is_replaced(cli):
    Path("f").mkdir()
    Path("f/train.txt").write_text("one two")
    Path("f/t.csv").write_text("text\ntwo one")
    train = ("train", "f", "--model", "witten-bell", "--out")
    assert cli(*train, "f/m.arpa").status == 0
    first = Path("f/m.arpa").read_text()
    assert cli(*train, "f/m.arpa").status == 0 and Path("f/m.arpa").read_text() == first
    assert "would replace" in cli(*train, "f/train.txt").err
    assert "would replace" in cli("plot", "perplexity", "f/m.arpa", "--text", "f", "--out", "f/t.csv").err
    assert (Path("f/train.txt").read_text(), Path("f/t.csv").read_text()) == ("one two", "text\ntwo one")
