import json
import tracemalloc

import pytest

from lmexplorer.core.errors import UserError
from tests.text.readers.samples import lines, read

A, B = "The bus is late again.", "Then we walk 😀"
ROWS = [{"id": 1, "text": A, "label": "x"}, {"id": 2, "text": B, "label": "y"}]
PIECES = [{"type": "plain", "text": "The bus is "}, {"type": "bold", "text": "late again."}]

NESTED = {
    "wrapped": {"data": ROWS, "meta": {"note": "Two rows were found for this search of yours."}},
    "strings": [A, B],
    "listed": {"name": "Bus", "sentences": [A, B]},
    "by title": {"First": A, "Second": B},
    "telegram": {
        "name": "A club",
        "messages": [
            {"id": 1, "type": "service", "text": ""},
            {"id": 2, "type": "message", "text": ["The bus is ", PIECES[1]], "text_entities": PIECES},
            {"id": 3, "type": "message", "text": B, "text_entities": [{"type": "plain", "text": B}]},
        ],
    },
    "slack": [{"text": A, "blocks": [{"elements": PIECES}]}, {"type": "message", "text": B}],
    "chat log": {"messages": [{"role": "user", "content": A}, {"content": [{"type": "text", "text": B}]}]},
    "turns": [{"conversations": [{"from": "human", "value": A}, {"from": "gpt", "value": B}]}],
    "tree": {"mapping": {"a1": {"content": {"parts": [A]}}, "b2": {"content": {"parts": [B]}}}},
    "replies": [{"body": A, "replies": [{"body": B, "replies": []}]}],
    "facebook": {
        "messages": [{"sender_name": "Bo", "content": t.encode().decode("latin-1")} for t in (A, B)]
    },
    "tokens": [{"tokens": text.split(), "tags": [0] * len(text.split())} for text in (A, B)],
    "pandas columns": {"id": {"0": 1, "1": 2}, "prose": {"0": A, "1": B}},
    "pandas index": {"0": ROWS[0], "1": ROWS[1]},
    "pandas split": {"columns": ["id", "prose"], "index": [0, 1], "data": [[1, A], [2, B]]},
    "pandas values": [[1, A, "x"], [2, B, "y"]],
    "pandas table": {"schema": {"fields": [{"name": "text", "type": "string"}]}, "data": ROWS},
    "pandas series": {"0": A, "1": B},
    "lists": {"text": [A, B], "label": [0, 1]},
}


@pytest.mark.parametrize("name", NESTED)
def test_the_texts_are_found_however_they_are_nested(name, write):
    assert lines(write("a.json", json.dumps(NESTED[name], indent=1))) == [A, B]


def test_a_tweet_archive(write):
    tag = {"hashtags": [{"text": "bus", "indices": ["4", "7"]}]}
    source = '<a href="https://a.example" rel="nofollow">The app for a phone</a>'
    tweets = [{"tweet": {"source": source, "full_text": text, "entities": tag}} for text in (A, B)]
    assert lines(write("tweets.js", "window.YTD.tweets.part0 = " + json.dumps(tweets))) == [A, B]


@pytest.mark.parametrize(
    "value",
    [
        {"data": ROWS},
        {"text": {"0": A, "1": B}, "label": {"0": "x", "1": "y"}},
        [{"from": "x", "text": A}, {"author": {"name": "y"}, "text": B}],
        [{"label": "x", "posts": [{"text": A}]}, {"label": "y", "posts": [{"text": B}]}],
    ],
)
def test_the_category_is_a_label_or_the_sender(value, write):
    assert [document.label for document in read(write("a.json", json.dumps(value)))[0]] == ["x", "y"]


def test_another_key_can_be_chosen(write):
    documents, _ = read(write("a.json", json.dumps({"data": ROWS})), column="label", label_column="id")
    assert [(document.text, document.label) for document in documents] == [("x", "1"), ("y", "2")]


@pytest.mark.parametrize("line", ['{{"text": "Row {0} here.", "k{0}": 1}}', '{{"k{0}": "Row {0} here."}}'])
def test_a_new_key_on_each_line_takes_little_memory(line, write):
    path = write("a.jsonl", "\n".join(map(line.format, range(3000))))
    read(write("warm.jsonl", line.format(1)))
    tracemalloc.start()
    found = lines(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == [f"Row {i} here." for i in range(3000)]
    assert peak < 20e6  # a cell for every key in every row would take 72 MB


def test_a_wrong_guess_names_the_way_out(write):
    with pytest.raises(UserError, match=r"not JSON.*choose the format plain"):
        read(write("a.txt", '{"a": 1} is an object.'))
