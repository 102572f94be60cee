"""What a figure's own methods do: `save`, `to_pandas`, and showing itself in a notebook."""

from typing import Any

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT
from lmexplorer.figures.page import PRESETS, Page
from lmexplorer.figures.spec import Column, Figure, Table
from lmexplorer.figures.table_data import data_of

_ROWS_SHOWN = 30


class FigureOutput:
    """Layout and export are imported on first use, as every worker imports this and few of them draw."""

    def save(self, figure: Figure, path: PathLike, options: dict[str, Any]) -> None:
        from lmexplorer.figures.export import export

        export(_whole(figure), path, _page(**options))

    def svg(self, figure: Figure) -> str | None:
        from lmexplorer.figures.export import picture

        if isinstance(figure, Table):
            return None
        document = picture(figure, "svg").decode()
        return document[document.index("<svg") :]

    def html(self, figure: Figure) -> str | None:
        from lmexplorer.figures.table_text import as_html

        return as_html(figure, _ROWS_SHOWN) if isinstance(figure, Table) else None

    def text(self, figure: Figure) -> str:
        """The subtitle comes too, since it says what is doubtful about the numbers."""
        from lmexplorer.figures.table_text import as_plain_text

        return "\n".join(filter(None, [as_plain_text(data_of(figure), _ROWS_SHOWN), figure.subtitle]))

    def table(self, figure: Figure) -> Table:
        return data_of(_whole(figure))

    def data_frame(self, figure: Figure) -> Any:
        try:
            import pandas  # type: ignore[import-untyped, import-not-found, unused-ignore]
        except ImportError:
            raise UserError("to_pandas() needs pandas: install it with `pip install pandas`.") from None
        table = self.table(figure).with_numbers_apart()
        named = zip(table.names, table.columns, strict=True)
        return pandas.DataFrame({name: _values(table, column) for name, column in named})


def _whole(figure: Figure) -> Figure:
    return figure.whole(monitor=SILENT) if figure.whole else figure


def _page(size: str | None = None, **options: Any) -> Page:
    page = Page().in_unit(Page().replace(**options).unit)
    if size is not None:
        if size not in PRESETS:
            raise UserError(f"size must be one of {', '.join(PRESETS)}, not {size!r}.")
        page = page.sized(size)
    return page.replace(**options)


def _values(table: Table, column: Column) -> list[Any]:
    values = [column.value(row) for row in table.row_numbers]
    if column.format == "text":
        return values
    # A gap among numbers is NaN, so that the column stays numeric.
    return [float("nan") if value in (None, "") else value for value in values]
