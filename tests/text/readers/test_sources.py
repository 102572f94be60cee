import bz2
import csv
import gzip
import io
import json
import lzma
import pickle
import tarfile
import textwrap
import unicodedata

import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.text.loading import Source, load_corpus, preview
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.readers import sources, unpack
from lmexplorer.text.readers.sources import read_documents, read_text
from lmexplorer.text.readers.tables import read_table
from lmexplorer.text.tokenize import tokenize
from tests.text.readers.samples import pdf, zipped
from tests.text.samples import PARAGRAPH_LIST, PROSE, SENTENCES

EXPECTED = tokenize(PROSE, Reading()).sentences()
WRAPPED = "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in PARAGRAPH_LIST)
BOOK = (
    "The Project Gutenberg EBook of A Story\n\n*** START OF THIS PROJECT GUTENBERG EBOOK\nA STORY ***\n\n"
    f"Produced by Someone\n\n{WRAPPED}\n\nEnd of Project Gutenberg's A Story\n\n"
    "*** END OF THIS PROJECT GUTENBERG EBOOK A STORY ***\n\nThe licence.\n"
)
CONLLU = "# text = I can't.\n" + "".join(
    f"{i}\t{form}" + "\t_" * 8 + "\n"
    for i, form in [(1, "I"), ("2-3", "can't"), (2, "ca"), (3, "n't"), (4, ".")]
)


def tarred(content):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        info = tarfile.TarInfo("a.txt")
        info.size = len(content)
        archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def table(separator=",", header=("id", "prose"), above="", **options):
    writer = csv.writer(out := io.StringIO(), delimiter=separator, **options)
    writer.writerows([header, *enumerate(SENTENCES[:4]), ["", ""], *enumerate(SENTENCES[4:], 4)])
    return above + out.getvalue()


SAVED = {
    "bom.txt": WRAPPED.encode("utf-8-sig"),
    "utf16.txt": WRAPPED.replace("\n", "\r\n").encode("utf-16"),
    "windows.txt": WRAPPED.replace("'", "’").encode("cp1252"),
    "old-mac.txt": WRAPPED.replace("\n", "\r"),
    "decomposed.txt": unicodedata.normalize("NFD", PROSE),
    "blank-lines.txt": "\n \n" + "\n\n\n".join(SENTENCES),
    "gutenberg.txt": BOOK,
    "a.txt.gz": gzip.compress(PROSE.encode()),
    "a.bz2": bz2.compress(PROSE.encode()),
    "a.XZ": lzma.compress(PROSE.encode()),
    "a.tar.gz": tarred(PROSE.encode()),
    "a.zip": zipped(
        {f"{n}.txt": p for n, p in zip((1, 2, 10), PARAGRAPH_LIST, strict=True)} | {"__MACOSX/x": "\0"}
    ),
    "a.md": "---\ntitle: x\n---\n<!-- a note -->\n\n"
    + WRAPPED.replace("café", "**café**").replace("bay", "[bay](map.html)").replace("The", "> The", 1),
    "comma.csv": table(),
    "semicolon.csv": table(";", above="My story;\n;\n").encode("cp1252"),
    "declared.csv": table(";", above="sep=;\r\n", quoting=csv.QUOTE_ALL),
    "title.csv": table(header=("id", "text"), above="Exported on Monday, by me\n\n".replace(",", "")),
    "headless.tsv": table("\t", header=()),
    "one-column.csv": "Text\n" + "\n".join(SENTENCES),
    "a.csv.gz": gzip.compress(table().encode()),
    "a.jsonl": "\n\n".join(json.dumps({"id": i, "body": s}) for i, s in enumerate(SENTENCES)),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_sentences(name, write):
    assert read_text(write(name, SAVED[name]), Reading()).sentences() == EXPECTED


def test_pdf(write):
    lines = [
        *WRAPPED.replace("\n\n", "\n")
        .replace("first of the\nfishing", "first of the fish-\ning")
        .split("\n"),
        "7",
    ]
    assert read_text(write("a.pdf", pdf(lines)), Reading()).sentences() == EXPECTED
    with pytest.raises(UserError, match="has no text"):
        read_text(write("scan.pdf", pdf([])), Reading())


def test_treebanks(write):
    path = write("a.conllu", CONLLU)
    assert read_text(path, Reading()).sentences() == [["i", "can't", "."]]
    assert read_text(path, Reading("spaces")).sentences() == [["I", "ca", "n't", "."]]
    columns = write("ned.train", "-DOCSTART- -DOCSTART- O\nJan N B-PER\nloopt V O\n\nJa Int O\n. Punc O\n")
    assert read_text(columns, Reading()).sentences() == [["jan", "loopt"], ["ja", "."]]


def test_brown_layout(write):
    files = {
        "b/ca01": "\n\tThe/at ``/`` 1/2/cd ''/'' mile/nn-tl ./.\n\nIt/pps ended/vbd ./.\n",
        "b/cr01": "\tA/at joke/nn ./.\n",
        "b/cats.txt": "ca01 news\ncr01 humor\n",
        "b/README": "About this corpus.",
    }
    path = write("brown.zip", zipped(files))
    assert read_text(path, Reading("spaces")).sentences()[0] == ["The", "``", "1/2", "''", "mile", "."]
    assert read_text(path, Reading(categories=("humor",))).sentences() == [["a", "joke", "."]]
    assert preview(Source.of(path), Reading(categories=("news",))).categories == ("humor", "news")
    with pytest.raises(UserError, match=r"no category 'sport'.*humor, news"):
        read_text(path, Reading(categories=("sport",)))


def test_a_folder_names_what_it_cannot_read(write, tmp_path):
    write("spam/a.txt", "Buy now.")
    write("ham/b.txt", "See you.")
    write("ham/photo.raw", bytes(range(256)))
    write("ham/.DS_Store", bytes(range(256)))
    documents = read_documents(tmp_path, Reading())
    assert [(d.name, d.text, d.label) for d in documents] == [
        ("ham/b.txt", "See you.", "ham"),
        ("spam/a.txt", "Buy now.", "spam"),
    ]
    assert read_text(tmp_path, Reading()).notices == ("Left out: ham/photo.raw is a binary file, not text.",)


def test_columns_and_labels(write):
    path = write("a.csv", 'Kind,Note,Text\nx,a much longer note than the text,"Hi,\n""you"""\ny,other,Bye\n')
    documents = read_documents(path, Reading(label_column="kind"))
    assert [(d.text, d.label) for d in documents] == [('Hi,\n"you"', "x"), ("Bye", "y")]
    assert read_documents(path, Reading(column="2"))[1].text == "other"
    with pytest.raises(UserError, match=r"no column 'body'. It has: Kind, Note, Text"):
        read_documents(path, Reading(column="body"))


@pytest.mark.parametrize(
    "header", ["", "native\tlatin\tcount\n", "Hindi\tEnglish\tn\n", "Word list\n\nHindi\tEnglish\tn\n"]
)
@pytest.mark.parametrize("separator", "\t,;")
def test_word_pairs_with_or_without_a_header(header, separator, write):
    string = (header + "तारा\ttara\t3\nघर\tghar\t1\n").replace("\t", separator)
    assert read_table(write("pairs.txt", string), has_header=False).rows == [
        ["तारा", "tara", "3"],
        ["घर", "ghar", "1"],
    ]


def test_a_tsv_may_be_quoted_or_not(write):
    def rows(text):
        return read_table(write("a.tsv", text), has_header=False).rows

    assert rows('1\t"a\tb"\n2\t"c\nd"\n') == [["1", "a\tb"], ["2", "c\nd"]]
    assert rows('1\t"Go," he said.\n2\t"No\n3\tEnd.\n') == [
        ["1", '"Go," he said.'],
        ["2", '"No'],
        ["3", "End."],
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", " \n\n", "is empty"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.gz", gzip.compress(PROSE.encode())[:-30], "Cannot unpack"),
        ("a.xz", b"not packed", "Cannot unpack"),
        ("a.zip", SAVED["a.zip"][:-40], "Cannot unpack"),
        ("a.zip", zipped({"a.bin": bytes(range(256))}), "No file in"),
        ("a.docx", b"plain", "not a Word document"),
        ("a.pdf", b"plain", "not a PDF"),
        ("a.xlsx", b"PK", "not a spreadsheet"),
        ("a.doc", b"old", "Save it as .docx"),
        ("a.jsonl", '{"text": "a"}\n{"text": }', "line 2"),
        ("a.csv", "text,label\nyes,a\nwell, no,b\n", "line 3: there are more cells"),
        ("a.csv", 'label,text\na,yes\nb,"open\nc,no\nd,no\n', "line 3: a quotation mark"),
        ("a.csv", "1,Yes\n2,Well, no\n3,Maybe\n", "line 2: there are more cells"),
        ("a.conllu", CONLLU + "\nx\ty\n", "sentence 2"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_files_get_one_clear_line(name, content, message, write):
    with pytest.raises(UserError, match=message) as caught:
        read_text(write(name, content), Reading())
    assert name in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("string", ["I don’t know.", "It’s a “good” day.", "Zoë runs", "Die Tür ist groß."])
def test_a_few_words_from_windows_keep_their_accents(write, string):
    old, new = (read_text(write("a.txt", string.encode(name)), Reading()) for name in ("cp1252", "utf-8"))
    assert old.sentences() == new.sentences()
    assert "1252" in old.notices[0] and not new.notices


def test_missing_file_and_wrong_encoding(write, tmp_path):
    with pytest.raises(UserError, match=r"Cannot read .*gone"):
        read_text(tmp_path / "gone.txt", Reading())
    path = write("a.txt", "ok\ncafé".encode("cp1252"))
    for encoding, message in (("ascii", "line 2"), ("klingon", "no encoding"), ("hex", "no encoding")):
        with pytest.raises(UserError, match=message):
            read_text(path, Reading(encoding=encoding))


@pytest.mark.parametrize("name", ["a.txt", "a.gz", "a.zip", "b.zip"])
def test_the_limit_counts_unpacked_bytes(name, write, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_BYTES", 5000)
    data = b"word " * 2000
    packed = {"a.txt": data, "a.gz": gzip.compress(data), "a.zip": zipped({"a": data})}
    packed["b.zip"] = zipped({"a.txt": "fine", "b.gz": gzip.compress(data)})
    with pytest.raises(UserError, match=r"too big.* 5\.0 kB"):
        read_text(write(name, packed[name]), Reading())


def test_preview(write, monkeypatch):
    seen = preview(Source.of(write("a.txt", BOOK.encode("utf-16"))), Reading(), sentences=2)
    assert (seen.encoding.lower(), seen.layout) == ("utf-16", "hard-wrapped paragraphs")
    assert list(seen.sentences) == EXPECTED[:2]
    assert "Gutenberg" in seen.notices[0]
    seen = preview(Source.of(write("a.csv", table())), Reading())
    assert (seen.columns, seen.column) == (("id", "prose"), "prose")
    monkeypatch.setattr(sources, "_SAMPLE_BYTES", 100)
    seen = preview(Source.of(write("long.txt", "किताब पढ़ो।\n" * 50)), Reading())
    assert (seen.encoding, len(seen.sentences)) == ("utf-8", 3)


def test_separate_files_take_the_place_of_shares(write):
    source = Source.of(write("train.txt", "a b\n" * 50), dev=write("dev.txt", "b c".encode("utf-16")))
    corpus = load_corpus(pickle.loads(pickle.dumps(source)), split=Split(dev=0.2, test=0.2))
    assert (corpus.name, len(corpus.train), len(corpus.test)) == ("train.txt", 120, 30)
    assert corpus.vocabulary.decode(corpus.dev) == ["b", "<unk>", "</s>"]
