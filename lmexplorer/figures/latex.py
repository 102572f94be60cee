"""Text and whole documents in LaTeX."""

import unicodedata

import regex

from lmexplorer.figures.fonts import FONTS, LATIN, RUNS, scripts_in
from lmexplorer.figures.latex_signs import MATH_SIGNS, TEXT_SIGNS
from lmexplorer.figures.printable import printable

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "%&_#${}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # at the start of a row they would be taken for options
    | {"'": r"\textquotesingle{}", '"': r"\texttt{\char34}"}  # or TeX curls them
    | TEXT_SIGNS
)
_SIGNS = regex.compile(
    r"(?P<greek_word>\p{Greek}{2,})"
    r"|(?P<textsubscript>\p{Decomposition_Type=Sub}+)"
    r"|(?P<textsuperscript>\p{Decomposition_Type=Super}+)"
    f"|(?P<sign>[{''.join(MATH_SIGNS)}])"
)


def escape(text: str) -> str:
    """Text that prints as it was typed."""
    escaped = regex.sub("-(?=-)", "-{}", printable(text).translate(_ESCAPES))  # or TeX makes a dash
    return _SIGNS.sub(_sign_command, escaped)


def _sign_command(found: regex.Match[str]) -> str:
    if found["greek_word"]:  # the user's text, which needs a font like any other script
        return found[0]
    if found["sign"]:
        return f"\\ensuremath{{{MATH_SIGNS[found[0]]}}}"
    return f"\\{found.lastgroup}{{{escape(unicodedata.normalize('NFKC', found[0]))}}}"


def document(body: str) -> str:
    """A whole page. XeLaTeX sets each script in whichever of its fonts is installed; pdfLaTeX, only Latin."""

    def first_of(names: tuple[str, ...], command: str, otherwise: str) -> str:
        for name in reversed(names):
            otherwise = f"\\IfFontExistsTF{{{name}}}{{{command.replace('@', name)}}}{{%\n{otherwise}}}"
        return otherwise + "\n"

    def in_its_font(run: regex.Match[str]) -> str:
        text = rf"\beginR {run[0]}\endR " if run.lastgroup in ("Arabic", "Hebrew") else run[0]
        return rf"{{\text{run.lastgroup} {text}}}"

    # A picture's line holds only the name of its file, which must stay as it is.
    lines = [
        line if line.startswith(r"\includegraphics") else RUNS.sub(in_its_font, line)
        for line in body.splitlines(keepends=True)
    ]
    fonts = first_of(LATIN, r"\setmainfont{@}", "")
    for script in scripts_in(body):
        shaping = "" if script == "Han" else f"[Script={script}]"
        name = rf"\text{script}"
        fonts += first_of(FONTS[script], rf"\newfontfamily{name}{{@}}{shaping}", rf"\newcommand{name}{{}}")
    return (
        "% Compile with xelatex. If all the text is in the Latin script, pdflatex will do.\n"
        "\\documentclass[a4paper]{article}\n\\usepackage[margin=2cm]{geometry}\n"
        "\\usepackage{iftex, graphicx, booktabs, longtable, float, parskip}\n"
        "\\ifXeTeX\n\\usepackage{fontspec}\n"
        f'\\TeXXeTstate=1\n\\XeTeXlinebreaklocale "zh"\n{fonts}'
        "\\else\n\\usepackage[T1]{fontenc}\n\\usepackage{lmodern}\n\\fi\n"
        f"\\begin{{document}}\n\n{''.join(lines)}\n\\end{{document}}\n"
    )
