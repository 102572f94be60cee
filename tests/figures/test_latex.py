import ast
import shutil
import subprocess
import unicodedata
from pathlib import Path

import pytest

import lmexplorer
from lmexplorer.api.projects import save_report
from lmexplorer.figures import latex
from lmexplorer.figures.spec import Column, Table
from lmexplorer.models import registry
from lmexplorer.models.explaining.notation import Written
from lmexplorer.text.text import SPACE
from tests.helpers import corpus_of, random_text, trained

KNOWN_TO_LATEX = set("“”‘’«»„…–—")


def own_strings():
    """The strings of the packages whose words end up in figures and workings."""
    yield SPACE
    for package in ("core", "figures", "models", "topics"):
        for path in (Path(lmexplorer.__file__).parent / package).rglob("*.py"):
            source = path.read_text(encoding="utf-8")
            for node in () if source.isascii() else ast.walk(ast.parse(source)):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value


def signs_in(text):
    """All that is not ASCII, but for the letters of example words."""
    return {
        each
        for each in text
        if not each.isascii() and each not in KNOWN_TO_LATEX
        if unicodedata.category(each) in ("Sm", "So", "No", "Lm")
        or unicodedata.name(each, "").startswith("GREEK")
        or "\u2010" <= each <= "\u2bff"
    }


def workings():
    corpus = corpus_of(random_text(1, sentences=60), dev=0.15)
    for name in ("katz", "good-turing", "modified-kneser-ney", "interpolation", "stupid-backoff"):
        model = registry.train(corpus, name, registry.model_type(name).settings_type())
        for word in (corpus.train[2], corpus.train[0]):
            yield Written(model.working(corpus.train[:2], int(word))).latex()


def test_every_sign_of_our_own_has_a_latex_form():
    left = {text: signs for text in own_strings() if (signs := signs_in(latex.escape(text)))}
    assert left == {}


def test_signs_become_commands_and_greek_words_stay_words():
    assert latex.escape("N₁₊ 10⁻³") == r"N\textsubscript{1+} 10\textsuperscript{\ensuremath{-}3}"
    assert latex.escape("π λόγος") == r"\ensuremath{\pi} λόγος"


def test_a_working_is_plain_ascii():
    assert all(working.isascii() for working in workings())
    model = trained(corpus_of("a b a", tokens="characters"), "witten-bell")
    assert Written(model.working(model.vocabulary.context("a "), 3)).latex().isascii()


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_every_sign_compiles_and_shows(engine, tmp_path):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    signs = sorted(set().union(*map(signs_in, own_strings())) | KNOWN_TO_LATEX - set("«»„") | {"\x01"})
    table = Table([Column("Sign", signs)], title=" ".join(signs))
    table.save(tmp_path / "table.tex")
    save_report([table], tmp_path / "report.tex")
    (tmp_path / "page.tex").write_text(
        r"\documentclass{article}\usepackage{amsmath, booktabs, longtable}\begin{document}\input{table}"
        + "\n".join(workings())
        + r"\end{document}"
    )
    for name in ("page", "report"):
        run = subprocess.run([engine, "-interaction=batchmode", name], cwd=tmp_path, capture_output=True)
        log = (tmp_path / f"{name}.log").read_text(errors="replace")
        assert run.returncode == 0, log[-2000:]
        assert "Missing character" not in log
