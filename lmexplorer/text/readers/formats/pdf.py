"""PDF: the text of each page, without bare page numbers."""

import io
import logging
import re

from lmexplorer.core.errors import UserError
from lmexplorer.text.layout import LIGATURES
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document
from lmexplorer.text.wrapping import broken_words

_SAMPLE_PAGES = 10
_PAGE_NUMBER = re.compile(r"\A\d{1,4}\n|\n\d{1,4}\Z")
_REST_OF_WORD = re.compile(r"(\S*)\s?")


def read(file: InputFile) -> list[Document]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    pages = []
    with file.parsing("a PDF file"):
        for page in pypdf.PdfReader(io.BytesIO(file.data)).pages[: _SAMPLE_PAGES if file.sample else None]:
            text, numbers = _PAGE_NUMBER.subn("", page.extract_text().strip())
            file.unpacked += len(text)
            unpack.check_size(file.already_read + file.unpacked, file.name)
            file.leave_out(numbers, "page number")
            if text:
                pages.append(text)
            else:
                file.leave_out(1, "page", of="pictures or nothing")
    if not pages:
        raise UserError(
            f"{file.name} has no text. If it is a scan, put it through character recognition first."
        )
    return file.prose(_with_whole_words("\n".join(pages).translate(LIGATURES)))


def _with_whole_words(text: str) -> str:
    """The rest of a broken word moves up to its start, so that the lines keep their width."""
    pieces, start = [], 0
    for hyphen in broken_words(text):
        rest = _REST_OF_WORD.match(text, hyphen.start(1))
        if rest and hyphen.start() >= start:
            pieces += [text[start : hyphen.start()], rest[1], "\n"]
            start = rest.end()
    return "".join([*pieces, text[start:]])
