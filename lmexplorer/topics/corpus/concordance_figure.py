"""A search of a corpus, and its lines as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self

from lmexplorer.core import formats
from lmexplorer.core.arrays import Bools
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Column, Table
from lmexplorer.text.concordance import LineOrder, Matches, find_matches, ngram_matches
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END, START, SYMBOLS, UNK, Text
from lmexplorer.text.whole_text import whole_text
from lmexplorer.text.wildcards import accepted_by, escaped, search_terms
from lmexplorer.topics.corpus_parts import require_part

_MOST_LINES = 500
_PART_NAMES = {"all": "whole", "train": "training"}


@dataclass(frozen=True)
class Search(Settings):
    """Also the key of a word that has no id of its own: a click searches for it as written."""

    find: str = setting(
        "",
        "The words to look for; if empty, the context. * is any word, govern* any that starts so, and "
        "he|she either. <s> and </s> are a sentence's ends.",
    )
    part: Literal["all", "train", "dev", "test"] = setting("all", "The part of the corpus to search.")
    sort: LineOrder = setting(  # noqa: RUF009 (its choices are strings)
        "text", "Keep the order of the text, or sort by the words to the left, to the right or in the match."
    )
    line: int = setting(
        1, f"The first of the {_MOST_LINES} lines to show.", label="From line", low=1, more=True
    )
    near: str = setting("", "Keep only the lines that have this word near the match.", more=True)
    left: int = setting(4, "How many tokens to the left are near.", low=0, high=20, more=True)
    right: int = setting(4, "How many tokens to the right are near.", low=0, high=20, more=True)

    @classmethod
    def of_word(cls, word: str, part: str = "all") -> Self:
        return cls.parse({"find": escaped(word), "part": part})


@dataclass(frozen=True, eq=False)
class Found:
    """The result of a search."""

    matches: Matches
    searched: Part
    what: str
    """The phrase, in quotation marks."""
    where: str
    caption: str

    @property
    def title(self) -> str:
        count = len(self.matches)
        times = {0: "never occurs", 1: "occurs once"}.get(count, f"occurs {formats.count(count)} times")
        return f"{self.what} {times} in {self.where}"


def search_corpus(corpus: Corpus, search: Search, context: str = "") -> Found:
    """Typed words are found as themselves, even those too rare for the vocabulary."""
    if search.part == "all":
        part = Part.whole(whole_text(corpus))
    else:
        require_part(corpus, search.part)
        part = corpus.parts[search.part]
    tokenizer = part.text.tokenizer
    terms = search_terms(search.find.strip() or context.strip(), tokenizer)
    if not terms:
        raise UserError("Type a word or a phrase to see the lines in which it occurs.")
    if SYMBOLS[START] in terms[1:] or SYMBOLS[END] in terms[:-1]:
        raise UserError("A search stays within a sentence: <s> can only begin it, and </s> only end it.")
    opens = terms[0] == SYMBOLS[START]
    pattern = [_accepted(term, part.text, corpus) for term in (terms[1:] if opens else terms)]
    matches, what = find_matches(part, pattern, opens), f"“{' '.join(terms)}”"
    if near := search_terms(search.near.strip(), tokenizer):
        if len(near) > 1:
            raise UserError(f"“Near” takes one {tokenizer.unit}, and “{search.near}” is {len(near)}.")
        matches = matches.near(_accepted(near[0], part.text, corpus), search.left, search.right)
        what += f" near “{near[0]}”"
    where = f"the {_PART_NAMES.get(search.part, search.part)} text"
    return Found(matches, part, what, where, f"{corpus.describe()}.")


def _accepted(term: str, text: Text, corpus: Corpus) -> Bools:
    if term == SYMBOLS[UNK]:
        unknown: Bools = corpus.vocabulary.ids(text.types) == UNK
        return unknown
    accepted = accepted_by(term, text.types)
    accepted[END] = term == SYMBOLS[END]
    return accepted


def lines(
    corpus: Corpus, search: Search, context: str, monitor: Monitor = SILENT, *, whole: bool = False
) -> Table:
    return lines_table(search_corpus(corpus, search, context), search.sort, search.line, whole=whole)


def ngram_lines(corpus: Corpus, ngram: Sequence[int], monitor: Monitor = SILENT) -> Table:
    """The lines of the training text behind a model's count."""
    what = f"“{' '.join(corpus.vocabulary.decode(ngram))}”"
    matches, training = ngram_matches(corpus, ngram), corpus.parts["train"]
    return lines_table(Found(matches, training, what, "the training text", f"{corpus.describe()}."))


def lines_table(
    found: Found, order: LineOrder = "text", line: int = 1, monitor: Monitor = SILENT, *, whole: bool = False
) -> Table:
    """Some of the lines, which is quick for any word, or the `whole` concordance."""
    matches = found.matches.sorted_by(order)
    first = 0 if whole or line > len(matches) else line - 1
    shown = (matches if whole else matches.only(slice(first, first + _MOST_LINES))).lines(width=8)
    columns = [
        Column("Before", [each.left for each in shown], align="right"),
        Column("Match", [each.match for each in shown], align="centre"),
        Column("After", [each.right for each in shown]),
    ]
    if len(matches.text.written.names) > 1:
        columns.append(Column("Document", [each.document for each in shown]))
    is_cut = len(shown) < len(matches)
    return Table(
        columns,
        keys=[each.place for each in shown],
        title=found.title,
        subtitle=f"These are lines {first + 1:,} to {first + len(shown):,}." if is_cut else "",
        whole=partial(lines_table, found, order, whole=True) if is_cut else None,
        caption=found.caption,
    )
