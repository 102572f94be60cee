"""Files of each format, made from paragraphs of text."""

import io
import zipfile

from lmexplorer.text.options import Reading
from lmexplorer.text.readers.sources import Reader

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT_WORD = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def read(path, **options):
    """The documents of a file, and all the notices about it."""
    reader = Reader(Reading(**options))
    return reader.read([path]), " ".join(reader.notices)


def lines(path, **options):
    documents, _ = read(path, **options)
    return [line.strip() for document in documents for line in document.text.split("\n") if line.strip()]


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def _relations(kind, *targets):
    listed = (
        f'<Relationship Id="r{i}" Type="{_RELATION}/{kind}" Target="{t}"/>' for i, t in enumerate(targets)
    )
    return f"<Relationships>{''.join(listed)}</Relationships>"


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(body, namespace=WORD, main="word/document.xml", **parts):
    def part(xml):
        return f'<w:document xmlns:w="{namespace}" xmlns:mc="mc"><w:body>{xml}</w:body></w:document>'

    others = {f"word/{name}.xml": part(xml) for name, xml in parts.items()}
    return zipped({"_rels/.rels": _relations("officeDocument", main), main: part(body)} | others)


def odt(body):
    content = f'<o:document-content xmlns:o="o" xmlns="t"><o:body>{body}</o:body></o:document-content>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub(chapters, extra=None):
    """The chapters are stored and listed backwards, so that only the spine has their order."""
    numbers = range(len(chapters))
    items = "".join(
        f'<item id="c{i}" href="text/c%20{i}.xhtml" media-type="application/xhtml+xml"/>'
        for i in numbers[::-1]
    )
    spine = "".join(f'<itemref idref="c{i}"/>' for i in numbers)
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": f'<package xmlns="opf"><item id="n" href="n.xhtml" properties="nav"/>{items}'
        f'<itemref idref="n"/>{spine}</package>',
        "OPS/n.xhtml": "<p>Contents</p>",
    }
    for i in numbers[::-1]:
        page = f'<?xml version="1.0"?><html><head><title/></head><body>{chapters[i]}</body></html>'
        files[f"OPS/text/c {i}.xhtml"] = page
    return zipped(files | (extra or {}))


def xlsx(*sheets):
    """Each sheet is a list of rows of strings and numbers, with None for an empty cell."""

    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{value}</t></is></c>'
        return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'

    def row(values, line):
        return (
            f'<row r="{line}">{"".join(cell(v, f"{chr(65 + i)}{line}") for i, v in enumerate(values))}</row>'
        )

    names = [f"worksheets/sheet{i}.xml" for i in range(len(sheets))]
    listed = "".join(
        f'<sheet name="Sheet{i + 1}" sheetId="{i + 1}" r:id="r{i}"/>' for i in range(len(sheets))
    )
    files = {
        "_rels/.rels": _relations("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{_SHEET}" xmlns:r="{_RELATION}">'
        f"<sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations("worksheet", *names),
    }
    for name, rows in zip(names, sheets, strict=True):
        data = "".join(row(values, line) for line, values in enumerate(rows, 1))
        files[f"xl/{name}"] = f'<worksheet xmlns="{_SHEET}"><sheetData>{data}</sheetData></worksheet>'
    return zipped(files)


def pdf(*pages):
    """Each page is a list of lines."""
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * i) for i in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages))]
    for page in pages:
        shown = b"BT /F 9 Tf 12 TL 20 700 Td %s ET" % b" ".join(
            b"(%s) '" % line.encode("cp1252") for line in page
        )
        objects.append(
            b"<</Type/Page/Parent 2 0 R/Contents %d 0 R/Resources<</Font<</F %s>>>>>>"
            % (len(objects) + 2, font)
        )
        objects.append(b"<</Length %d>> stream\n%s\nendstream" % (len(shown), shown))
    body = b"".join(b"%d 0 obj %s endobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer <</Root 1 0 R/Size %d>>\nstartxref\n0\n%%%%EOF" % (body, len(objects) + 1)
