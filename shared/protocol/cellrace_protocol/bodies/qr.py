"""QR codes."""

from typing import Annotated

from msgspec import Meta, Struct


class Link(Struct):
    link: Annotated[str, Meta(max_length=256)]


class QrCode(Struct):
    """`image` is an SVG picture, as a `data:` URL."""

    image: str
