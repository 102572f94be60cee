"""The examples in the README and the manual run, and their links lead somewhere."""

import ast
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from lmexplorer.cli.main import run

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[name].read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "console")])
def test_commands(name, capsys):
    for command in re.findall(r"^\$ lmexplorer (.*)", "".join(blocks(name, "console")), re.MULTILINE):
        assert run(shlex.split(command), window=pytest.fail) == 0, capsys.readouterr().err


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "python")])
def test_python(name):
    exec(compile("".join(blocks(name, "python")), name, "exec"), {"__name__": __name__})


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[name].read_text("utf-8"))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []


def test_the_example_notebook(tmp_path, monkeypatch):
    """As Jupyter would run it: a cell that ends in an expression shows it."""
    (folder := tmp_path / "examples").mkdir()
    monkeypatch.chdir(folder)
    cells = json.loads((ROOT / "examples/homework.ipynb").read_text("utf-8"))["cells"]
    names, shown = {}, set()
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        module = ast.parse("".join(cell["source"]))
        last = module.body.pop().value if isinstance(module.body[-1], ast.Expr) else None
        exec(compile(module, "cell", "exec"), names)
        value = eval(ast.unparse(last), names) if last else None
        for form in ("_repr_svg_", "_repr_html_", "_repr_latex_"):
            if hasattr(value, form) and getattr(value, form)():
                shown.add(form)
    assert len(shown) == 3 and (folder / "homework.pdf").is_file()
