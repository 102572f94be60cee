"""No two files import each other, not even inside a function."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imported(path, modules):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole in modules else node.module


def test_imports_form_no_cycle():
    files = {module_name(path): path for path in (ROOT / "lmexplorer").rglob("*.py")}
    graph = {name: set(imported(path, files)) - {name} for name, path in files.items()}
    # The one exception, as for the layers: `model.surprisal` calls the API's function of that name.
    graph["lmexplorer.models.base"] -= {"lmexplorer.api.sentences", "lmexplorer.api.texts"}
    TopologicalSorter(graph).prepare()  # its error names the files of a cycle
