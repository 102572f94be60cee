"""Files, contexts and words that a user gives a model, in its own tokens."""

from collections.abc import Mapping

from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.files import PathLike, protect_inputs, require_path
from lmexplorer.core.monitor import Monitor
from lmexplorer.text.layout import is_blank
from lmexplorer.text.text import SYMBOLS, UNK, Text
from lmexplorer.text.tokenizers.pieces import piece_text
from lmexplorer.text.typed import typed_spans
from lmexplorer.text.vocabulary import Vocabulary

FILE_OPTIONS = ("encoding", "format", "column")
"""The reading options that belong to a file. The others belong to the model that reads it."""
_MOST_NAMED = 10


def text_of_file(
    path: PathLike, vocabulary: Vocabulary, options: Mapping[str, object], monitor: Monitor
) -> Text:
    """A file or folder, read the way the training text was. `options` are among `FILE_OPTIONS`."""
    from lmexplorer.text.readers.sources import read_text
    from lmexplorer.text.readers.unpack import files_read

    require_path("path", path)
    if unknown := options.keys() - FILE_OPTIONS:
        raise UserError(f"There is no option {min(unknown)!r}. The options are: {', '.join(FILE_OPTIONS)}.")
    text = read_text(path, vocabulary.reading.for_other_files().replace(**options), monitor)
    protect_inputs(files_read(path))
    return text


def context_tokens(context: str, vocabulary: Vocabulary, monitor: Monitor) -> list[str]:
    """The tokens of a context. Those that the model does not know are named in a notice."""
    require_type("context", context, str, "a string")
    tokens = [span.token for span in typed_spans(context, vocabulary.tokenizer)]
    if unknown := [token for token in dict.fromkeys(tokens) if token not in vocabulary.index]:
        monitor.notice(_unknown_notice(unknown, vocabulary))
    return tokens


def is_word_of_pieces(word: str, vocabulary: Vocabulary) -> bool:
    """Whether a subword model is asked for one word as it is written, and not for a piece by its name."""
    if not vocabulary.tokenizer.in_pieces or word in SYMBOLS:
        return False
    return len(word.split()) == 1 and not is_blank(word) and piece_text([word]) == word


def word_id(word: str, vocabulary: Vocabulary, monitor: Monitor) -> int:
    is_piece = vocabulary.tokenizer.in_pieces and word in vocabulary.index
    tokens = [word] if word in SYMBOLS or is_piece else vocabulary.tokenizer.split(word)
    if len(tokens) != 1:
        raise UserError(f"The word must be one token, and this model reads {word!r} as {len(tokens)}.")
    if tokens[0] not in vocabulary.index:
        monitor.notice(_unknown_notice(tokens, vocabulary))
    return vocabulary.index.get(tokens[0], UNK)


def _unknown_notice(tokens: list[str], vocabulary: Vocabulary) -> str:
    more = f" and {len(tokens) - _MOST_NAMED:,} more" if len(tokens) > _MOST_NAMED else ""
    notice = f"Not in the vocabulary, so read as <unk>: {_listed(tokens)}{more}."
    recased = (form for token in tokens for form in (token.upper(), token.lower(), token.capitalize()))
    if known := [form for form in dict.fromkeys(recased) if form in vocabulary.index]:
        notice += f" This model keeps case, and knows {_listed(known)}."
    return notice


def _listed(tokens: list[str]) -> str:
    return ", ".join(f"“{token}”" for token in tokens[:_MOST_NAMED])
