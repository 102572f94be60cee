"""Web pages, XML, books and word processors' files."""

import io
import subprocess
import sys
import zipfile

import pytest

import lmexplorer
from lmexplorer.core.errors import UserError
from lmexplorer.text.readers import unpack
from tests.text.readers.samples import STRICT_WORD, docx, epub, lines, odt, pdf, read, run, zipped

SAID = ["Tea & cake at the café.", "It is warm there."]
BODY = "<p>Tea &amp; cake at\n the caf&eacute;.</p><p>It is <b>wa</b>rm there.</p>"
PAGE = f"<!DOCTYPE html><html><head><title>Tea</title><style>p{{}}</style></head><body>{BODY}</body></html>"
WORD_BODY = f"<w:p>{run('Tea &amp; cake at the café.')}</w:p><w:p>{run('It is wa')}{run('rm there.')}</w:p>"
TEI = (
    '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Tea</title></teiHeader><text>{}</text></TEI>'
)

SAVED = {
    "a.html": PAGE,
    "page.txt": PAGE,
    "old.htm": f'<meta charset="windows-1252">{BODY}'.replace("&eacute;", "é").encode("cp1252"),
    "utf16.html": PAGE.encode("utf-16"),
    "busy.html": f"<nav>Home</nav><!-- <p>no</p> --><script>if (1<2) a()</script><div hidden>no</div>{BODY}",
    "unclosed.html": "<font>" * 3000 + "<li>Tea &amp; cake at the café.<li>It is warm there.",
    "notes.html": BODY.replace("there.", 'there.<sup class="reference">[1]</sup><a role="doc-noteref">2</a>'),
    "breaks.html": "Tea &amp; cake at the café.<br>It is warm there.",
    "after-the-end.html": "<html><body><p>Tea &amp; cake at the café.</p></body></html>It is warm there.",
    "tei.xml": TEI.format(BODY),
    "edited.xml": TEI.format(
        "<sp><speaker>Ann</speaker><l>Tea &amp; <choice>\n<sic>kake</sic> "
        "<corr>cake</corr></choice> at<lb/>the "
        'café.<note>A note.</note></l><l>It is wa-\n  <lb break="no"/>rm there.</l></sp>'
    ),
    "words.xml": TEI.format(
        "<s><w>Tea</w><w>&amp;</w><w>cake at the café</w><pc>.</pc></s><s><w>It is warm there.</w></s>"
    ),
    "records.xml": '<?xml version="1.0" encoding="ISO-8859-1"?><all><review><id>1</id>'
    "<text>Tea & cake at the "
    "café.</text></review><review><id>2</id><text>It is warm there.</text></review></all>",
    "roots.xml": "<doc>Tea &amp; <name>cake</name> at the café.</doc>\n<doc>It is warm there.</doc>",
    "feed.rss": f"<rss><item><link>http://a.example</link><description>"
    f"<![CDATA[{BODY}]]></description></item></rss>",
    "entity.xml": f'<!DOCTYPE a [<!ENTITY drink "Tea">]><a>{BODY.replace("Tea", "&drink;")}</a>',
    "messages.xml": '<all><sms date="1" body="Tea &amp; cake at the café."/><sms body="It '
    'is warm there."/></all>',
    "a.epub": epub(BODY.replace("</p><p>", "</p>|<p>").split("|")),
    "a.docx": docx(WORD_BODY),
    "strict.docx": docx(WORD_BODY, STRICT_WORD, "word/document2.xml"),
    "a.odt": odt(
        "<h>Tea &amp; cake<s/>at the<tab/>café.</h><list><p>It is <span>wa</span>rm there.</p></list>"
    ),
    "a.rtf": r"{\rtf1\ansi{\fonttbl\f0 Times;}{\info{\author Me}}Tea & cake at the "
    r"caf\'e9.\par It is {\b warm} there.}",
    "textedit.rtf": "{\\rtf1\\ansi\\uc0 Tea & cake at the caf\\u233 .\\\nIt is warm there.}",
    "table.rtf": r"{\rtf1\trowd\cellx9 Tea & cake at the caf\u233?.\cell It is warm there.\cell\row}",
    "a.md": "Tea &amp; cake at the *café*.<br>It is <b>wa</b>rm there.",
    "block.md": f"<div>{BODY}<script>a()</script></div>",
    "saved.zip": zipped({"Tea.html": PAGE, "Tea_files/a.js": "var a = 1;"}),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_text(name, write):
    assert lines(write(name, SAVED[name])) == SAID


def test_the_notice_names_the_format_and_what_was_left_out(write):
    assert read(write("a.html", PAGE))[1] == (
        "Read as HTML. Left out: 3 characters of titles and page numbers, 3 "
        "characters of scripts and styles, 8 tags."
    )
    assert read(write("a.txt", "Nothing to tell."))[1] == ""


def test_a_guess_can_be_overridden(write):
    assert lines(write("a.html", "<p>Tea</p>"), format="plain") == ["<p>Tea</p>"]
    assert lines(write("a.dat", SAVED["a.docx"]), format="word") == SAID
    corpus = lmexplorer.load_corpus(
        write("a.txt", "<p>Tea</p>"), dev_file=write("b.txt", "<i>Tea</i>"), format="html"
    )
    assert corpus.vocabulary.decode(corpus.train) == corpus.vocabulary.decode(corpus.dev) == ["tea", "</s>"]


def test_every_word_of_a_word_file_is_read_once(write):
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('To ')}<w:smartTag><w:smartTag>{run('Leeds')}</w:smartTag></w:smartTag>"
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        "</mc:AlternateContent></w:r>"
        f"<w:sdt><w:sdtContent><w:ins>{run(' by bus')}</w:ins></w:sdtContent></w:sdt>"
        f"<w:del>{run('gone')}</w:del><w:r><w:instrText>PAGE</w:instrText></w:r>{run('.')}</w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{run('A cell.')}</w:p></w:tc></w:tr></w:tbl>"
    )
    note, header = (f"<w:p>{run(text)}</w:p>" for text in ("A note.", "Draft"))
    path = write("a.docx", docx(body, footnotes=note, header1=header))
    assert lines(path) == ["To Leeds by bus.", "In a box.", "A cell.", "A note."]
    assert "4 characters of tracked deletions, 5 characters of headers" in read(path)[1]


def test_a_note_does_not_break_its_sentence(write):
    note = "<note><note-citation>1</note-citation><note-body><p>A note.</p></note-body></note>"
    body = f"<p>To Leeds{note} by<o:annotation><p>Why?</p></o:annotation> bus.</p>"
    assert lines(write("a.odt", odt(body))) == ["To Leeds by bus.", "A note."]


def test_rtf_in_other_scripts(write):
    assert lines(write("a.rtf", r"{\rtf1\ansi\ansicpg1251 \'e4\'e0 \u-10179?\u-8704?}")) == ["да 😀"]


@pytest.mark.parametrize("algorithm", ["AES-128", "AES-256-R5", "RC4-128"])
def test_a_pdf_that_is_encrypted_without_a_password(algorithm, write):
    import pypdf

    def encrypted(password):
        writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(SAID)))
        writer.encrypt(password, "owner", algorithm=algorithm)
        writer.write(data := io.BytesIO())
        return write("a.pdf", data.getvalue())

    assert lines(encrypted("")) == SAID
    with pytest.raises(UserError, match="password"):
        read(encrypted("secret"))


def test_a_file_that_xml_refers_to_is_not_read(write):
    other = write("other.txt", "PRIVATE").as_uri()
    xml = f'<!DOCTYPE a SYSTEM "{other}" [<!ENTITY x SYSTEM "{other}">]><a>One &x; two</a>'
    assert lines(write("a.xml", xml)) == ["One &x; two"]
    content = f'<!DOCTYPE p [<!ENTITY x SYSTEM "{other}">]><p>One &x;</p>'
    with pytest.raises(UserError, match="damaged"):
        read(write("a.odt", zipped({"content.xml": content})))


def test_entities_cannot_swell_a_file(write):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    with pytest.raises(UserError, match="not well-formed"):
        read(write("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e9;</a>'))


@pytest.mark.parametrize("ending", ["docx", "odt", "epub", "xlsx"])
def test_the_limit_holds_for_what_is_packed_inside(ending, write, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_BYTES", 5000)
    path = write(f"f/a.{ending}", zipped({"content.xml": "word " * 2000}))
    write("f/b.txt", "Fine.")
    for source in (path, path.parent):
        with pytest.raises(UserError, match="too big"):
            read(source)


LOCK = {"META-INF/encryption.xml": '<a><CipherReference URI="OPS/text/c%200.xhtml"/></a>'}
BAD = {
    "a.xml": ("<a>\n<b>One</a>", "line 2: this is not well-formed XML"),
    "a.epub": (epub(["<p>One</p>"], LOCK), "DRM"),
    "b.epub": (zipped({"a": "b"}), "not an EPUB book"),
    "a.odt": (SAVED["a.odt"][:-30], "damaged"),
    "a.rtf": ("Just text.", "is not RTF"),
    "a.srt": ("Just text.", "no subtitles"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_by_name(name, write):
    with pytest.raises(UserError, match=f"{name}.*{BAD[name][1]}"):
        read(write(name, BAD[name][0]))


@pytest.mark.parametrize(
    ("encoding", "folders"),
    [
        ("utf-8", ["cafe\u0301", "Bu\u0308cher"]),
        ("cp850", ["café", "Bücher"]),
        ("cp850", ["niños", "canción"]),
        ("cp866", ["новости", "письма"]),
        ("cp932", ["ニュース", "手紙の束"]),
    ],
)
def test_names_in_a_zip_from_windows_or_macos(encoding, folders, write):
    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.replace("/", "\\").encode(encoding), 0

    files = {Unmarked(f"all/{folder}/{name}"): "Text." for folder in folders for name in ("", "a.txt")}
    documents, _ = read(write("a.zip", zipped(files)))
    composed = {folder.replace("e\u0301", "é").replace("u\u0308", "ü") for folder in folders}
    assert sorted(document.label for document in documents) == sorted(composed)


def test_plain_text_imports_no_formats_library(write):
    script = (
        "import sys, lmexplorer; lmexplorer.load_corpus(sys.argv[1]);"
        "print({'lxml', 'pypdf', 'pysubs2', 'striprtf', 'python_calamine', "
        "'conllu', 'markdown_it'} & {*sys.modules})"
    )
    path = write("a.txt", "One two.")
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True).strip() == "set()"


def test_a_compound_at_the_end_of_a_line_of_a_pdf_keeps_its_hyphen(write):
    page = [
        "It is a well-known place, and the mill there is also well-",
        "known to all the people. It was built in both the pre-",
        "and post-war years, and so it is thought to be of impor-",
        "tance to the town. Nobody doubts its importance now.",
    ]
    text = " ".join(lines(write("mill.pdf", pdf(page))))
    assert "of importance to" in text and "also well- known" in text and "pre- and" in text
