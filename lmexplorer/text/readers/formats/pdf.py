"""PDF: the text of each page, without bare page numbers."""

import io
import logging
import re

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers import unpack
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

_SAMPLE_PAGES = 10
_PAGE_NUMBER = re.compile(r"\A\d{1,4}\n|\n\d{1,4}\Z")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-\n([a-zà-ÿ]\S*)\s?")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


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
    # A word broken at the end of a line is mended there, so that the lines keep their width.
    return file.prose(_BROKEN_WORD.sub("\\1\n", "\n".join(pages).translate(_LIGATURES)))
