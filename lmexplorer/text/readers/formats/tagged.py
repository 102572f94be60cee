"""Words that carry their tags, as in the Brown corpus: The/at jury/nn said/vbd."""

import re

from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

_TAGGED_WORD = re.compile(r"(\S+)/([a-zA-Z$*+-]{1,24}|[^\w\s/]{1,2}(?:-\w+)*)")
_TAG = re.compile(r"/[^\s/]+(?!\S)")
# The commonest tags of the Brown, Penn, Universal and Chinese sets.
_USUAL_TAG = re.compile(
    r"(?i:(nn|np|vb|jj|rb|pp|prp|be)\w{0,2}\$?|at|in|dt|cc|noun|verb|det|adj|adp|pron)|[nvru]"
)
_DOUBLED_STOP = re.compile(r"(?<!\S)([;?!:]/\.\S*) \1(?!\S)")
_STOP = re.compile(r"(?<!\S)[;?!:]/\.")


def recognises(start: str) -> bool:
    chunks = start.split()
    tagged = [found for found in map(_TAGGED_WORD.fullmatch, chunks[:20]) if found]
    if len(chunks) < 3 or not tagged:
        return False
    tagged = [found for found in map(_TAGGED_WORD.fullmatch, chunks) if found]
    # Chords (C/E), pairs (he/she) and paths have slashes too, but neither tagged punctuation nor usual tags.
    has_punctuation = any(found[1] in ".,?!;।。，" for found in tagged)
    usual = sum(bool(_USUAL_TAG.fullmatch(found[2])) for found in tagged)
    return len(tagged) > 0.9 * len(chunks) and (has_punctuation or usual > len(tagged) / 4)


def read(file: InputFile) -> list[Document]:
    single = without_doubled_stops(file.text)
    file.leave_out(len(_STOP.findall(file.text)) - len(_STOP.findall(single)), "doubled stop")
    words, tags = _TAG.subn("", single)
    file.leave_out(tags, "tag")
    if not file.keeps_tokens:
        words = words.replace("``", '"').replace("''", '"')
    return [Document(file.short_name, words, lined=True)]


def without_doubled_stops(text: str) -> str:
    """NLTK's copy of the Brown corpus writes every ; ? and ! twice. Other tagged text stays as it is."""
    single, doubled = _DOUBLED_STOP.subn(r"\1", text)
    return single if doubled == len(_STOP.findall(single)) else text
