import json
from pathlib import Path

import pytest


def test_train_on_counts(cli):
    Path("counts.csv").write_text("history,total,red,fox\nred,40,0,12\nfox,25,2,0\n")
    Path("text.txt").write_text("red fox red\n")
    command = "train", "counts.csv", "--counts", "--model", "add-lambda", "--out", "counts.lmx"
    assert "needs V" in cli(*command).err
    assert "--dev is for a text" in cli(*command, "--dev", "text.txt").err
    assert "first word is given" in cli(*command, "--vocabulary-size", "60").err
    found = json.loads(cli("eval", "counts.lmx", "text.txt", "--json").out)
    assert found["perplexity"] == pytest.approx((13 / 100 * 3 / 85) ** -0.5)
