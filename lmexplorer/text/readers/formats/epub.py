"""EPUB books: the chapters in reading order, without the table of contents."""

import posixpath
from urllib.parse import unquote

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.decoding import decode
from lmexplorer.text.readers.elements import xml_parser
from lmexplorer.text.readers.formats import html
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document


def read(file: InputFile) -> list[Document]:
    from lxml import etree

    with file.parsing("an EPUB book"), file.open_zip() as archive:

        def tree(part: str) -> etree._Element:
            return etree.fromstring(file.read_part(archive, part), xml_parser())

        parts = set(archive.namelist())
        encrypted = set()
        if "META-INF/encryption.xml" in parts:
            references = tree("META-INF/encryption.xml").iter("{*}CipherReference")
            encrypted = {unquote(each.get("URI", "")) for each in references}
        package_name = tree("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = tree(package_name)
        items = {item.get("id"): item for item in package.iter("{*}item")}
        chapters: dict[str, str] = {}
        for reference in package.iter("{*}itemref"):
            item = items.get(reference.get("idref"))
            address = "" if item is None else unquote(item.get("href"))
            part = posixpath.normpath(posixpath.join(posixpath.dirname(package_name), address))
            if part in encrypted:
                raise UserError(f"{file.name} is locked against copying (DRM), so it cannot be read.")
            if item is None or part not in parts:
                file.leave_out(1, "missing chapter")
            elif "nav" in item.get("properties", "").split():
                file.leave_out(1, "page", of="contents")
            elif "html" in item.get("media-type", "html") and part not in chapters:
                chapters[part] = html.text_of(decode(file.read_part(archive, part) or b" ", part), file)
    return file.prose("\n\n".join(filter(None, chapters.values())))
