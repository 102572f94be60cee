import json

import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.tables import read_table
from tests.text.readers.samples import lines, read, xlsx

HEADER, ROWS = ["item", "sentence", "n"], [["007", " The keys, though ", "1.5"], ["8", "", "3"]]


@pytest.mark.parametrize(
    ("name", "content", "numbers"),
    [
        ("a.csv", 'item,sentence,n\n007," The keys, though ",1.5\n\n8,,3\n', [2, 4]),
        ("b.csv", "My items;;\r\nitem;sentence;n\r\n007; The keys, though ;1.5\r\n8;;3;\r\n", [3, 4]),
        ("c.csv", 'item, sentence, n\n007, " The keys, though ", 1.5\n8, , 3\n', [2, 3]),
        ("a.tsv", "item\tsentence\tn\n007\t The keys, though \t1.5\n8\t\t3".encode("utf-16"), [2, 3]),
        ("a.xlsx", xlsx([[], HEADER, [*ROWS[0][:2], 1.5], [], [8, None, 3]]), [3, 5]),
        ("a.jsonl", json.dumps(dict(zip(HEADER, ROWS[0], strict=True))) + '\n\n{"item": 8, "n": 3}', [1, 3]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_a_table_is_read_whole_and_unchanged(name, content, numbers, write):
    table = read_table(write(name, content))
    assert (table.columns, table.rows, table.lines) == (HEADER, ROWS, numbers)
    assert table.column("Sentence") == 1


def test_a_header_may_have_an_empty_corner(write):
    table = read_table(write("a.csv", ",want\ni,827\nto,0\n"))
    assert (table.columns, table.rows) == (["1", "want"], [["i", "827"], ["to", "0"]])


def test_the_sheets_that_have_the_text_column_are_read(write):
    first = [["My survey"], ["id", "text", "label"], [1, "Good tea.", "x"], [2, None, "x"]]
    documents, notices = read(
        write("a.xlsx", xlsx([["Sent on Monday."]], first, [], [["text"], ["Cold tea."]]))
    )
    assert [(each.text, each.label) for each in documents] == [("Good tea.", "x"), ("Cold tea.", "")]
    assert "Read as a spreadsheet. Left out: 1 row of title, 1 other column, 1 empty cell." in notices
    assert "the sheet “Sheet1” was left out" in notices


@pytest.mark.parametrize("last", ['3,"Fine\n4,so\n', '3,five foot two"\n4,so\n', "3,Fine\n"])
def test_stray_quotation_marks_do_not_join_rows(last, write):
    with pytest.raises(UserError, match="line 2: a quotation mark"):
        read(write("a.csv", 'id,text\n1,"Not again\n2,we waited\n' + last))


def test_quotation_marks_within_a_row_are_kept_apart_from_those(write):
    path = write("a.csv", 'id,text\n1,He is 6" tall\n2,"One\n2, ""two"""\n3,End\n')
    assert lines(path) == ['He is 6" tall', "One", '2, "two"', "End"]
