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


def test_options_that_would_have_no_effect_are_not_passed_over_in_silence(cli):
    Path("a.txt").write_text("one two three")
    train = ("train", "a.txt", "--model", "witten-bell", "--out")
    for command in (("tokenize", "a.txt"), (*train, "m.lmx")):
        refused = cli(*command, "--merges", 5)
        assert refused.status == 1 and "--tokens subwords" in refused.err
        assert cli(*command, "--merges", 5, "--tokens", "subwords").status == 0
    assert "--min-count is ignored" in cli(*train, "n.lmx", "--vocabulary", "m.lmx", "--min-count", 3).err


def test_ascii_with_page_breaks_is_read_without_a_word_about_encodings(cli):
    Path("pages.txt").write_text("Page one is here.\n\fPage two.\n" * 50)
    read = cli("tokenize", "pages.txt")
    assert read.out.startswith("page one is here .\npage two .\n") and "UTF-8" not in read.err
