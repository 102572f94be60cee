import pickle

import pytest

import lmexplorer
from lmexplorer.text.readers.decoding import UncertainEncoding
from tests.text.readers.samples import lines, read
from tests.text.samples import SENTENCES

FRENCH = "L’été dernier, nous étions à la mer. Où est passée la clé du garçon ?\n" * 12
DAMAGED = {
    "stray byte": FRENCH.encode() + b"It\x92s late.",
    "after a mark": FRENCH.encode("utf-8-sig") + b"It\x92s late.",
    "English": " ".join(f"“{sentence}”" for sentence in SENTENCES * 3).encode() + b"\x92",
    "cut short": (FRENCH + "é").encode()[:-1],
}


@pytest.mark.parametrize("data", DAMAGED.values(), ids=DAMAGED)
def test_damaged_utf8_is_refused_until_it_is_named(data, write):
    path = write("f/a.txt", data)
    for source in (path, path.parent):
        with pytest.raises(UncertainEncoding, match="--encoding utf-8") as caught:
            read(source)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    (document,), notices = read(path, encoding="UTF8")
    assert document.text.startswith((FRENCH, f"“{SENTENCES[0]}”"))
    assert notices == "a.txt: bad bytes were replaced with \ufffd in 1 place."


def test_the_named_encoding_settles_the_dev_files_doubt_too(write):
    train, dev = write("a.txt", FRENCH), write("b.txt", DAMAGED["stray byte"])
    corpus = lmexplorer.load_corpus(train, dev_file=dev, encoding="utf-8")
    assert corpus.vocabulary.decode(corpus.dev[:20]) == corpus.vocabulary.decode(corpus.train[:20])


def test_a_table_from_excel_opens_unasked(write):
    rows = "".join(f"{i};{sentence};2024-01-02;3,50\r\n" for i, sentence in enumerate(SENTENCES * 3))
    assert lines(write("a.csv", rows.encode("cp1252"))) == SENTENCES * 3


def test_a_short_damaged_file_with_a_byte_order_mark_is_not_garbled(write):
    path = write("a.txt", "L’été dernier, où est la clé ?\n".encode("utf-8-sig") + b"It\x92s late.")
    with pytest.raises(UncertainEncoding):
        lmexplorer.load_corpus(path)
    assert "clé" in lmexplorer.load_corpus(path, encoding="utf-8").vocabulary.words
