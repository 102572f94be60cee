"""A report as Markdown, LaTeX or HTML. The user's text is escaped in each, so that it shows as typed."""

import html
import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from lmexplorer.figures import latex
from lmexplorer.figures.palette import LIGHT
from lmexplorer.figures.printable import printable
from lmexplorer.figures.report.contents import (
    AnsweredQuestion,
    Heading,
    Paragraph,
    Report,
    numbered,
    paragraphs_in,
    shortened,
)
from lmexplorer.figures.spec import Figure, Table
from lmexplorer.figures.table_text import as_html, as_latex, as_markdown, latex_caption, markdown_text


class Markup(ABC):
    """How one language writes each part of a report."""

    def write(self, report: Report, link_to: Callable[[Figure, str], str]) -> str:
        """`link_to` is given a figure and its label, and answers with the address of its picture."""
        parts = [self.title(report)]
        for label, item in report.labelled():
            match item:
                case Heading() if item.text.strip():
                    parts.append(self.heading(item.text))
                case Paragraph():
                    parts += map(self.paragraph, paragraphs_in(item.text))
                case AnsweredQuestion():
                    lines = [*item.answer_line.splitlines(), item.verdict]
                    answer = "\n".join(line for line in lines if line.strip())
                    parts.append(self.question(f"{label}. {item.question}".strip(), answer))
                case Table():
                    parts.append(self.table(item, label))
                case Figure():
                    parts.append(self.picture(item, label, link_to(item, label)))
        return self.document(report, "\n\n".join(part.strip() for part in parts if part) + "\n")

    def document(self, report: Report, body: str) -> str:
        return body

    @abstractmethod
    def title(self, report: Report) -> str: ...
    @abstractmethod
    def heading(self, text: str) -> str: ...
    @abstractmethod
    def paragraph(self, text: str) -> str: ...
    @abstractmethod
    def question(self, question: str, answer: str) -> str: ...
    @abstractmethod
    def table(self, table: Table, label: str) -> str: ...
    @abstractmethod
    def picture(self, figure: Figure, label: str, link: str) -> str: ...


class MarkdownMarkup(Markup):
    def title(self, report: Report) -> str:
        title = report.title and f"# {markdown_text(report.title)}"
        return f"{title}\n\n{self.paragraph(report.author)}".strip()

    def heading(self, text: str) -> str:
        return f"## {markdown_text(text)}"

    def paragraph(self, text: str) -> str:
        # At the start of a line, these would make a list, a rule or a heading, and spaces would make code.
        lines = (markdown_text(line.strip()) for line in text.splitlines())
        return "  \n".join(re.sub(r"^([0-9]+(?=[.)])|(?=[-+=:]))", r"\1\\", line) for line in lines)

    def question(self, question: str, answer: str) -> str:
        lines = [f"**{markdown_text(question)}**  ", *self.paragraph(answer).splitlines()]
        return "\n".join(f"> {line}" for line in lines)

    def table(self, table: Table, label: str) -> str:
        return "".join(as_markdown(numbered(table, label)))

    def picture(self, figure: Figure, label: str, link: str) -> str:
        title = f"**{markdown_text(numbered(figure, label).title)}**"
        notes = [self.paragraph(note) for note in (figure.subtitle, figure.caption) if note]
        return "\n\n".join([title, f"![{label}]({link})", *notes])


class LatexMarkup(Markup):
    """LaTeX numbers the figures and tables itself."""

    def document(self, report: Report, body: str) -> str:
        return latex.document(body)

    def title(self, report: Report) -> str:
        if not (report.title or report.author):
            return ""
        title = rf"{{\LARGE\bfseries {latex.escape(report.title)}\par}}"
        author = rf"{{\large {latex.escape(report.author)}\par}}"
        return "\n".join([title, author, r"\medskip\hrule\bigskip"])

    def heading(self, text: str) -> str:
        return rf"\section*{{{latex.escape(text)}}}"

    def paragraph(self, text: str) -> str:
        return "\\newline\n".join(map(latex.escape, text.splitlines()))

    def question(self, question: str, answer: str) -> str:
        asked = rf"\textbf{{{latex.escape(question)}}}\newline"
        return "\n".join([r"\begin{quote}", asked, self.paragraph(answer), r"\end{quote}"])

    def table(self, table: Table, label: str) -> str:
        return "".join(as_latex(shortened(table), placement="H"))

    def picture(self, figure: Figure, label: str, link: str) -> str:
        size = r"width=\linewidth,height=0.85\textheight,keepaspectratio"
        picture = rf"\includegraphics[{size}]{{{link}}}"
        caption = latex_caption(figure) or r"\caption{}"
        return "\n".join([r"\begin{figure}[H]", r"\centering", picture, caption, r"\end{figure}"])


_HTML_STYLE = f"""
body {{ max-width: 46em; margin: 3em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif;
       color: {LIGHT.ink}; background: {LIGHT.paper} }}
header {{ border-bottom: 2px solid {LIGHT.accent}; margin-bottom: 1.5em }}
header p, small {{ color: {LIGHT.muted} }}
h1, header p {{ margin: 0 0 0.3em }}
p {{ white-space: pre-wrap }}
blockquote {{ margin: 1em 0; padding-left: 1em; border-left: 3px solid {LIGHT.muted} }}
figure {{ margin: 2em 0; overflow-x: auto }}
img, table {{ width: 100% }}
table {{ border-collapse: collapse; border-block: 1px solid; font-size: 0.9em }}
caption {{ text-align: start; padding-bottom: 0.4em }}
thead {{ border-bottom: 1px solid }}
th, td {{ padding: 0.2em 0.5em }}
"""


class HtmlMarkup(Markup):
    def document(self, report: Report, body: str) -> str:
        return (
            '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{html.escape(printable(report.title or 'Report'))}</title>\n"
            f"<style>{_HTML_STYLE}</style>\n</head>\n<body>\n{body}</body>\n</html>\n"
        )

    def title(self, report: Report) -> str:
        lines = _element("h1", report.title) + _element("p", report.author)
        return lines and f"<header>{lines}</header>"

    def heading(self, text: str) -> str:
        return _element("h2", text)

    def paragraph(self, text: str) -> str:
        return _element("p", text)

    def question(self, question: str, answer: str) -> str:
        return f"<blockquote><p>{_element('b', question)}</p>{_element('p', answer)}</blockquote>"

    def table(self, table: Table, label: str) -> str:
        shown = numbered(table, label)
        return f"<figure>{as_html(shown, len(shown))}</figure>"

    def picture(self, figure: Figure, label: str, link: str) -> str:
        title = f"<figcaption>{_element('b', numbered(figure, label).title)}</figcaption>"
        notes = [f"<p>{_element('small', note)}</p>" for note in (figure.subtitle, figure.caption) if note]
        return f'<figure>{title}<img alt="{label}" src="{link}">{"".join(notes)}</figure>'


def _element(tag: str, text: str) -> str:
    escaped = "\n".join(html.escape(printable(line)) for line in text.splitlines())
    return escaped and f'<{tag} dir="auto">{escaped}</{tag}>'
