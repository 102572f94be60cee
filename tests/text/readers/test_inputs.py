"""Which files are part of a corpus."""

import gzip
from pathlib import Path

import pytest

import lmexplorer
from lmexplorer.core.errors import UserError
from lmexplorer.text.loading import Source, load_documents
from lmexplorer.text.options import Reading

ARPA = "Made by a toolkit\n\n\\data\\\nngram 1=2\n\n\\1-grams:\n-0.3\t</s>\n-0.3\tyes\n\n\\end\\\n"


def texts(source):
    return [document.text for document in load_documents(source, Reading())]


@pytest.mark.parametrize("dev", ["f/dev.txt", "./f/../f/dev.txt", "{}/f/dev.txt", "copy.txt"])
def test_dev_and_test_files_inside_the_folder_are_not_trained_on(dev, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("f/train.txt", "one two")
    write("f/dev.txt", "red red")
    write("copy.txt", "red red")
    write("f/held/a.txt", "blue blue")
    corpus = lmexplorer.load_corpus("f", dev_file=dev.format(tmp_path), test_file="f/held")
    assert corpus.vocabulary.decode(corpus.train) == ["one", "two", "</s>"]
    assert (len(corpus.dev), len(corpus.test)) == (3, 3)


def test_a_dev_file_among_several_files_is_not_trained_on(write):
    train, dev = write("train.txt", "one two"), write("dev.txt", "red red")
    assert texts(Source.of(train, dev, dev=dev)) == ["one two"]
    with pytest.raises(UserError, match="cannot be the dev text too"):
        lmexplorer.load_corpus(train, dev_file=train)


def test_models_are_no_part_of_a_corpus(write, tmp_path):
    text = write("f/a.txt", "one two")
    lmexplorer.train(lmexplorer.load_corpus(text), "witten-bell").save(tmp_path / "f" / "model")
    write("f/m.arpa", ARPA)
    write("f/m.lm.gz", gzip.compress(ARPA.encode()))
    write("f/counts.txt", ARPA)
    write("f/plot.svg", "<svg>A plot</svg>")
    source = Source.of(tmp_path / "f", dev=write("dev.txt", "red"))
    assert texts(source) == ["one two"]
    assert source.files() == [text, Path(source.dev)]
    with pytest.raises(UserError, match="is a model or a project"):
        texts(Source.of(tmp_path / "f" / "m.arpa"))


def test_browns_doubled_stops_are_single(write):
    brown = "Why/wrb ?/. ?/.\nGo/vb !/.-hl !/.-hl\nWe/ppss sat/vbd ;/. ;/.\n"
    assert texts(Source.of(write("ca01", brown)))[0].split() == ["Why", "?", "Go", "!", "We", "sat", ";"]
    meant = "Why/WRB ?/.\nGo/VB !/. !/.\n"
    assert texts(Source.of(write("tweets", meant)))[0].split() == ["Why", "?", "Go", "!", "!"]
