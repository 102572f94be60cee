"""CoNLL-U and CoNLL-X treebanks: each sentence as it was written, or the treebank's own tokens."""

import io
import re

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

_FIRST_WORD = re.compile(r"^1\t([^\t\n]+\t){5}(\d+|_)(\t[^\t\n]+){3}$", re.MULTILINE)


def recognises(start: str) -> bool:
    lines = [line for line in start.split("\n") if line.strip() and not line.startswith("#")]
    return bool(_FIRST_WORD.search(start)) and lines[0][0].isdigit()


def read(file: InputFile) -> list[Document]:
    import conllu
    from conllu.exceptions import ParseException

    lines = []
    try:
        for sentence in conllu.parse_incr(io.StringIO(file.text), fields=("id", "form")):
            words = [word["form"] for word in sentence if isinstance(word["id"], int)]
            written = None if file.keeps_tokens else sentence.metadata.get("text")
            lines.append(written or " ".join(words))
            file.leave_out(len(words), "line", of="annotation")
    except (ParseException, KeyError):
        raise UserError(f"{file.name} is not valid CoNLL-U: see sentence {len(lines) + 1:,}.") from None
    return [Document(file.short_name, "\n".join(lines), lined=True)]
