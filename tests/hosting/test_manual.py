"""The links of the README, the changelog and the manual lead somewhere."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("tests/*/README.md")]


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors_of(page):
    """The anchors that GitHub gives to the page's headings."""
    tokens = tokens_of(page)
    titles = [tokens[i + 1].content for i, each in enumerate(tokens) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links_of(page):
    """The file and the anchor of each relative link or picture."""
    for token in tokens_of(page):
        for child in token.children or []:
            target = child.attrs.get("href") or child.attrs.get("src")
            if target and ":" not in target:
                path, _, anchor = target.partition("#")
                yield (page.parent / path).resolve() if path else page, anchor


def test_every_relative_link_leads_to_a_file_and_a_heading():
    links = [(page, *link) for page in PAGES for link in links_of(page)]
    broken = [
        f"{page}: {target}#{anchor}"
        for page, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert links
    assert broken == []
