"""What `Model.explain` returns."""

from dataclasses import dataclass

from lmexplorer.core import formats
from lmexplorer.models.explaining.notation import MathJax, Notation, Written

_LINE = 130  # letters of plain text, up to which a step stays on one line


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
        notation, lines = MathJax(), []
        for step in self.working.steps:
            fits = len("".join(Notation().sides(step))) <= _LINE
            gap = " " if fits else " \\\\\n&"
            lines.append(f"{notation.name(step.name)} &{gap.join(notation.sides(step))}")
        lines += (f"&{notation.words(note)}" for note in self.working.notes)
        return "$\\displaystyle \\begin{aligned}\n" + " \\\\[1ex]\n".join(lines) + "\n\\end{aligned}$"
