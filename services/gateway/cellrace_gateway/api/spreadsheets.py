"""Tables as files that open right in a spreadsheet."""

import asyncio
import codecs
import csv
import io
import re
from collections.abc import AsyncIterable, Sequence

from starlette.responses import Response

from cellrace_gateway.api.sending import Parts, streamed

Cell = str | int | float | None

CHARACTERS_A_PART = 8192
# Where the comma is the decimal sign, a spreadsheet splits at semicolons, even inside our quotes.
_BEFORE_A_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])')


async def csv_response(name: str, rows: AsyncIterable[Sequence[Cell]]) -> Response:
    """`name` is the file's, and must not be a user's text."""
    headers = {
        "Content-Disposition": f'attachment; filename="{name}.csv"',
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return await streamed(_lines(rows), headers, "text/csv")


async def _lines(rows: AsyncIterable[Sequence[Cell]]) -> Parts:
    # Without the byte order mark, Excel reads the file in the system's own code page.
    yield codecs.BOM_UTF8
    text = io.StringIO()
    async for row in rows:
        csv.writer(text).writerow(map(_as_text, row))
        if text.tell() > CHARACTERS_A_PART:
            yield text.getvalue().encode()
            text = io.StringIO()
            await asyncio.sleep(0)
    yield text.getvalue().encode()


def _as_text(cell: Cell) -> Cell:
    """A spreadsheet runs a cell that starts as a formula does, unless an apostrophe comes first."""
    return _BEFORE_A_FORMULA.sub("'", cell) if isinstance(cell, str) else cell
