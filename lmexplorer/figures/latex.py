"""Text and whole documents in LaTeX."""

import re

from regex import Match

from lmexplorer.figures.drawing.sheet import printable
from lmexplorer.figures.fonts import FONTS, LATIN, RUNS, scripts_in

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "%&_#${}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # at the start of a row they would be taken for options
    | {"'": r"\textquotesingle{}", '"': r"\texttt{\char34}"}  # or TeX curls them
    | {"∞": r"$\infty$", "−": "$-$", "→": r"$\rightarrow$", "≤": r"$\leq$", "≥": r"$\geq$"}
    | {"λ": r"$\lambda$", "σ": r"$\sigma$", "␣": r"\textvisiblespace{}"}
)


def escape(text: str) -> str:
    """Text that prints as it was typed."""
    return re.sub("-(?=-)", "-{}", printable(text).translate(_ESCAPES))  # or TeX makes a dash


def document(body: str) -> str:
    """A page for XeLaTeX that sets each script in whichever of its fonts is installed."""

    def first_of(names: tuple[str, ...], command: str, otherwise: str) -> str:
        for name in reversed(names):
            otherwise = f"\\IfFontExistsTF{{{name}}}{{{command.replace('@', name)}}}{{%\n{otherwise}}}"
        return otherwise + "\n"

    def in_its_font(run: Match[str]) -> str:
        text = rf"\beginR {run[0]}\endR " if run.lastgroup in ("Arabic", "Hebrew") else run[0]
        return rf"{{\text{run.lastgroup} {text}}}"

    fonts = first_of(LATIN, r"\setmainfont{@}", "")
    for script in scripts_in(body):
        shaping = "" if script == "Han" else f"[Script={script}]"
        name = rf"\text{script}"
        fonts += first_of(FONTS[script], rf"\newfontfamily{name}{{@}}{shaping}", rf"\newcommand{name}{{}}")
    return (
        "% Compile with xelatex.\n\\documentclass[a4paper]{article}\n\\usepackage[margin=2cm]{geometry}\n"
        "\\usepackage{fontspec, graphicx, booktabs, longtable, float}\n"
        f'\\TeXXeTstate=1\n\\XeTeXlinebreaklocale "zh"\n{fonts}'
        f"\\begin{{document}}\n\n{RUNS.sub(in_its_font, body)}\n\\end{{document}}\n"
    )
