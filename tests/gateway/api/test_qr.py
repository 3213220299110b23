import io
from urllib.parse import unquote

import pytest
import segno

from cellrace_gateway.api.qr import MASK


async def test_a_link_to_this_site_is_drawn(site, http):
    link = f"{site.urls[0]}/room/abc?watch#x"
    image = (await http("POST /api/qr", json={"link": link})).json()["image"]
    drawn = io.BytesIO()
    segno.make_qr(link, error="m", mask=MASK).save(drawn, "svg")
    modules = drawn.getvalue().decode().split(' d="')[1].split('"')[0]
    assert image.startswith("data:image/svg+xml")
    assert modules in unquote(image)


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org/",
        "{site}.example.org/",
        "{site}@example.org/",
        "{site}/a b",
        "{site}/" + "a" * 256,
        "/room/abc",
    ],
)
async def test_any_other_text_is_refused(site, http, link):
    answer = await http("POST /api/qr", json={"link": link.format(site=site.urls[0])})
    assert (answer.status_code, answer.json()["code"]) == (400, "bad_message")
