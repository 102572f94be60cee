import json
from pathlib import Path


def test_an_n_best_list(cli):
    Path("dogs.txt").write_text("the big dog\n" * 3 + "the pig dog\n")
    Path("list.tsv").write_text("id\tcost\ttext\na\t2.5\tthe pig dog\na\t3.5\tthe big dog\n")
    Path("said.txt").write_text("a the big dog\n")
    cli("train", "dogs.txt", "--model", "mle", "--out", "dogs.lmx")
    command = "rescore", "dogs.lmx", "list.tsv"
    assert cli(*command).out == "a\tthe big dog\n"
    assert cli(*command, "--base", "10").out == "a\tthe pig dog\n"
    assert "needs references" in cli(*command, "--sweep").err
    found = json.loads(cli(*command, "--references", "said.txt", "--sweep", "--out", "all.csv", "--json").out)
    assert (found["first_pass_error_rate"], found["word_error_rate"]) == (1 / 3, 0)
    assert found["sweep"][0] == {"weight": 0, "wer": 1 / 3}
    assert "a,2,the pig dog" in Path("all.csv").read_text("utf-8")
    assert cli(*command, "--out", "list.tsv").err and "cost" in Path("list.tsv").read_text()
