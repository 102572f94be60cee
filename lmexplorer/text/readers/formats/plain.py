"""Plain text."""

from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document


def read(file: InputFile) -> list[Document]:
    # Whoever names this format wants the file as it is, even with Project Gutenberg's licence.
    if file.reading.format == "plain":
        return [Document(file.short_name, file.text)]
    return file.prose(file.text)
