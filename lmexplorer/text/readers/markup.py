"""Taking off what is not the text: formatting, tags, and Project Gutenberg's licence."""

import io
import re

from lmexplorer.core.errors import UserError
from lmexplorer.text import layout
from lmexplorer.text.readers import unpack
from lmexplorer.text.text import SYMBOLS

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n\w[\w-]*:.*?\n(---|\.\.\.)[ \t]*\n", re.DOTALL)
_HTML = re.compile(r"<!--.*?-->|<(?!/?s>|unk>)[^>]*>", re.DOTALL)
_TAGGED_WORD = re.compile(r"(\S+)/([a-zA-Z$*+-]{1,24}|[^\w\s/]{1,2}(?:-\w+)*)(?!\S)")
_ENTITY_LINE = re.compile(r"\S+([ \t]+\S+){0,3}[ \t]+(O|[BI]-\w+)\s*")
_CONLLU_LINE = re.compile(r"^1\t([^\t\n]+\t){8}[^\t\n]+$", re.MULTILINE)
_SAMPLE = 4000


def from_markdown(string: str) -> str:
    from markdown_it import MarkdownIt

    paragraphs = []
    source = _FRONT_MATTER.sub("", layout.plain_line_ends(string))
    for block in MarkdownIt().enable(["table", "strikethrough"]).parse(source):
        if block.type == "inline":
            pieces = (
                "\n" if piece.type.endswith("break") else piece.content
                for piece in block.children or ()
                if piece.type not in ("image", "html_inline") or piece.content in SYMBOLS
            )
            paragraphs.append("".join(pieces))
        elif block.content:
            paragraphs.append(_HTML.sub(" ", block.content) if block.type == "html_block" else block.content)
    return "\n\n".join(paragraphs)


def from_word(data: bytes, name: str) -> str:
    from zipfile import ZipFile

    import docx

    try:
        unpack.check_size(sum(info.file_size for info in ZipFile(io.BytesIO(data)).infolist()), name)
        # Every paragraph in reading order, including those in tables.
        paragraphs = docx.Document(io.BytesIO(data)).element.body.xpath(".//w:p")
        runs = "./w:r | ./*[not(self::w:del or self::w:moveFrom)]/w:r"
        return "\n\n".join("".join(run.text for run in paragraph.xpath(runs)) for paragraph in paragraphs)
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"{name} is damaged, locked with a password, or not a Word document.") from error


def from_pdf(data: bytes, name: str, pages: int | None = None) -> str:
    import logging

    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        texts = [page.extract_text().strip() for page in pypdf.PdfReader(io.BytesIO(data)).pages[:pages]]
    except Exception as error:
        raise UserError(f"{name} is damaged, locked with a password, or not a PDF file.") from error
    if not any(texts):
        raise UserError(f"{name} has no text. If it is a scan, put it through character recognition first.")
    string = "\n".join(re.sub(r"\A\d{1,4}\n|\n\d{1,4}\Z", "", text) for text in texts)  # page numbers
    string = string.translate(str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}))
    # A word broken at the end of a line is mended there, so that the lines keep their width.
    return re.sub(r"(?<=[^\W\d])-\n([a-zà-ÿ]\S*)\s?", "\\1\n", string)


def is_conllu(string: str) -> bool:
    return bool(_CONLLU_LINE.search(string[:_SAMPLE]))


def from_conllu(string: str, name: str, tokenised: bool) -> str:
    """A sentence a line: the treebank's own tokens, or the text as it was written."""
    import conllu
    from conllu.exceptions import ParseException

    lines = []
    try:
        for sentence in conllu.parse_incr(io.StringIO(string, newline=None), fields=("id", "form")):
            forms = " ".join(word["form"] for word in sentence if isinstance(word["id"], int))
            lines.append(forms if tokenised else sentence.metadata.get("text") or forms)
    except (ParseException, KeyError):
        raise UserError(f"{name} is not valid CoNLL-U: see sentence {len(lines) + 1:,}.") from None
    return "\n".join(lines)


def is_columns(string: str) -> bool:
    """Whether there is a word on each line with its entity tag last, as in the CoNLL shared tasks."""
    lines = [line for line in string[:_SAMPLE].splitlines()[:-1] if line.strip()]
    return len(lines) > 3 and sum(map(bool, map(_ENTITY_LINE.fullmatch, lines))) > 0.9 * len(lines)


def from_columns(string: str) -> str:
    words = ((line.split() or ["\n"])[0] for line in string.split("\n"))
    return " ".join(word for word in words if word != "-DOCSTART-")


def is_tagged(string: str) -> bool:
    """Whether words carry tags as in the Brown corpus: The/at jury/nn said/vbd."""
    chunks = string[:_SAMPLE].split()
    return len(chunks) > 2 and sum(map(bool, map(_TAGGED_WORD.fullmatch, chunks))) > 0.9 * len(chunks)


def from_tagged(string: str, tokenised: bool) -> str:
    words = re.sub(r"/[^\s/]+(?!\S)", "", without_doubled_stops(string))
    return words if tokenised else words.replace("``", '"').replace("''", '"')


def without_doubled_stops(text: str) -> str:
    """NLTK's copy of the Brown corpus writes every ; ? and ! twice. Other tagged text stays as it is."""
    single, doubled = re.subn(r"(?<!\S)([;?!:]/\.\S*) \1(?!\S)", r"\1", text)
    return single if doubled == len(re.findall(r"(?<!\S)[;?!:]/\.", single)) else text
