"""Interpolated Kneser-Ney (Kneser and Ney, 1995): absolute discounting over continuation counts."""

from lmexplorer.core.arrays import Ints
from lmexplorer.models.ngram.absolute import AbsoluteDiscounting


class KneserNey(AbsoluteDiscounting):
    """P(w | h) = max(c(h w) − D, 0) / c(h) + γ(h) P(w | shorter h), with c as `counts` gives it.

    A shorter history matters only when the longer one has not seen w, so it should say how readily w
    appears in new places. "Francisco" is common, but nearly always follows "San".
    """

    name = "kneser-ney"
    title = "Kneser-Ney"
    summary = "Absolute discounting that backs off to how many different contexts a word has appeared in."

    def counts(self, n: int) -> Ints | None:
        return self.trie[n].counts if n == self.order else self.trie[n].continuations
