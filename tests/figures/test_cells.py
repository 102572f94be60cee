from lmexplorer.figures.cells import cell_at, value_of
from lmexplorer.figures.spec import Axis, Bars, Column, HeatMap, Line, Panels, Plot, Table
from lmexplorer.figures.table_order import excerpt


def bars(words, values, title="Next"):
    return Plot([Bars(values, label="Bigram")], Axis("P"), Axis(categories=words), title=title)


def test_a_number_is_found_by_its_names_when_the_rows_have_moved():
    cell = cell_at(bars(["cat", "dog"], [0.6, 0.4]), 0, 1)
    assert value_of(cell, [Panels([bars(["dog", "cat"], [0.7, 0.3])])]).value == 0.7
    assert value_of(cell, [bars(["cat", "pig"], [0.6, 0.4])]) is None
    assert value_of(cell, [bars(["cat", "dog"], [0.6, 0.4], "Another context")]) is None


def test_points_heat_maps_and_tables():
    line = Plot([Line([1, 2, 3], [90, 50, 60], label="Dev")], Axis("Order"))
    heat = HeatMap(["i", "want"], ["to", "eat"], [[1, 2], [3, 4]])
    table = Table([Column("Word", ["the", "the"]), Column("Bits", [1.5, None], "bits")])
    assert (cell_at(line, 0, 1).row, value_of(cell_at(line, 0, 1), [line]).value) == ("Order 2", 50)
    assert value_of(cell_at(heat, 0, 1), [heat]).value == 3
    assert value_of(cell_at(table, 1, 0), [table])[:2] == (1.5, "bits")
    assert value_of(cell_at(table, 1, 1), [table]) is None
    assert value_of(cell_at(table, 0, 0), [table]) is None


def test_an_excerpt_holds_the_row_that_is_asked_about():
    table = Table([Column("N", range(100), "count")])
    part = excerpt(table, 50, 5)
    assert (part.column("N"), part.highlighted) == ([48, 49, 50, 51, 52], [2])
    assert part.caption == "Rows 49 to 53 of 100."
    assert excerpt(table, 99, 5).column("N") == [95, 96, 97, 98, 99]
    assert excerpt(table, None, 5).column("N") == [0, 1, 2, 3, 4]


def test_a_models_row_is_found_after_an_edit_has_renamed_it():
    def table(names, values, styles):
        return Table([Column("Model", names), Column("Perplexity", values, "perplexity")], styles=styles)

    cell = cell_at(table(["Bigram", "LSTM"], [90, 70], [0, 1]), 1, 0)
    assert value_of(cell, [table(["LSTM", "Trigram"], [70, 80], [1, 0])]).value == 80
    assert value_of(cell, [table(["LSTM"], [70], [1])]) is None


def test_an_excerpt_exports_the_numbers_of_its_own_rows():
    low = Column("Low", range(100), "count")
    table = Table([Column("Interval", [f"{n}–{n + 1}" for n in range(100)], numbers=[low])])
    assert excerpt(table, 50, 3).with_numbers_apart().column("Low") == [49, 50, 51]
