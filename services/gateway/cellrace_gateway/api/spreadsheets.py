"""Tables as files that open right in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from starlette.responses import Response

Cell = str | int | float | None

# Where the comma is the decimal sign, a spreadsheet splits at semicolons, even inside our quotes.
_BEFORE_A_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])')


def csv_response(name: str, rows: Iterable[Sequence[Cell]]) -> Response:
    """`name` is the file's, and must not be a user's text."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    headers = {
        "Content-Disposition": f'attachment; filename="{name}.csv"',
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    # Without the byte order mark, Excel reads the file in the system's own code page.
    return Response(text.getvalue().encode("utf-8-sig"), headers=headers, media_type="text/csv")


def _as_text(cell: Cell) -> Cell:
    """A spreadsheet runs a cell that starts as a formula does, unless an apostrophe comes first."""
    return _BEFORE_A_FORMULA.sub("'", cell) if isinstance(cell, str) else cell
