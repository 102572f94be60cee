"""What `Model.explain` returns."""

from dataclasses import dataclass

from lmexplorer.core import formats
from lmexplorer.models.notation import MathJax, Written


@dataclass(frozen=True, repr=False)
class Explanation(Written):
    """The working of one probability. It prints as text, and a notebook shows it as a formula."""

    @property
    def probability(self) -> float:
        return self.working.probability

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Explanation {self.name()} = {formats.probability(self.probability)}>"

    def _repr_latex_(self) -> str:
        notation = MathJax()
        lines = [*self.equations(notation), *(f"&{notation.words(note)}" for note in self.working.notes)]
        return "$\\displaystyle \\begin{aligned}\n" + " \\\\[1ex]\n".join(lines) + "\n\\end{aligned}$"
