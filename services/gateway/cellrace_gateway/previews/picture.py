"""Draws a preview's words on the felt, beside cards that lie face down."""

import io
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from cellrace_gateway.previews.words import Preview

SIZE = (1200, 630)
MARGIN = 72
TEXT_WIDTH = 740
FELT, GOLD, WHITE, PALE, BACK = "#17604c", "#f5c15a", "#fffdf7", "#cfe3d9", "#0f3b31"


def draw(site_name: str, preview: Preview) -> bytes:
    """A PNG."""
    image = _background().copy()
    pen = ImageDraw.Draw(image)
    _write(pen, site_name, _font("Bold", 40), GOLD, MARGIN - 10, 1)
    below = _write(pen, preview.title, _font("Bold", 64), WHITE, 150, 3)
    _write(pen, preview.description, _font("Regular", 34), PALE, below + 24, 4)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


@cache
def _font(weight: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(files("font_roboto") / "files" / f"Roboto-{weight}.ttf"), size)


@lru_cache(4096)
def _has_glyph(character: str) -> bool:
    font = _font("Regular", 34)
    return character == " " or bytes(font.getmask(character)) != bytes(font.getmask("\uffff"))


@cache
def _background() -> Image.Image:
    """It is drawn at twice the size, since shapes get no smooth edges otherwise."""
    image = Image.new("RGB", (2 * SIZE[0], 2 * SIZE[1]), FELT)
    card = Image.new("RGBA", (400, 560))
    pen = ImageDraw.Draw(card)
    pen.rounded_rectangle((0, 0, 399, 559), 36, WHITE)
    pen.rounded_rectangle((20, 20, 379, 539), 22, BACK)
    pen.polygon([(200, 170), (280, 280), (200, 390), (120, 280)], GOLD)
    for step in (-1, 0, 1):
        turned = card.rotate(-12 * step, Image.Resampling.BICUBIC, expand=True)
        corner = (2010 + 90 * step - turned.width // 2, 630 + 14 * abs(step) - turned.height // 2)
        image.paste(turned, corner, turned)
    return image.reduce(2)


def _write(
    pen: ImageDraw.ImageDraw,
    text: str,
    font: ImageFont.FreeTypeFont,
    colour: str,
    top: int,
    most_lines: int,
) -> int:
    """Return where the text ends. What the font lacks, such as emoji, is left out."""
    text = " ".join("".join(filter(_has_glyph, unicodedata.normalize("NFC", text))).split())
    for lines_left in range(most_lines, 0, -1):
        if not text:
            break
        line, text = _first_line(text, font)
        pen.text((MARGIN, top), line + "…" * bool(text and lines_left == 1), colour, font)
        top += round(font.size * 1.2)
    return top


def _first_line(text: str, font: ImageFont.FreeTypeFont) -> tuple[str, str]:
    """It breaks at a space, or inside a word that is longer than a line."""
    ends = range(1, len(text) + 1)
    end = next((end - 1 for end in ends if font.getlength(text[:end]) > TEXT_WIDTH), len(text))
    if end < len(text) and " " in text[: end + 1]:
        end = text.rindex(" ", 0, end + 1)
    return text[:end], text[end:].lstrip()
