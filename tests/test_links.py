"""Every link between the project's pages leads to a file, and to a heading if it names one."""

from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

ROOT = Path(__file__).parents[1]
FOLDERS = ("docs", "examples", "src", "builders")
PAGES = [*ROOT.glob("*.md"), *(page for top in FOLDERS for page in (ROOT / top).rglob("*.md"))]


@cache
def tokens(page):
    """The page's blocks and their parts. Headings get the anchors that GitHub gives them."""
    blocks = MarkdownIt("js-default").use(anchors_plugin, max_level=6).parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def local_links(page):
    for token in tokens(page):
        if (link := token.attrGet("href") or token.attrGet("src")) and not (parts := urlsplit(link)).scheme:
            yield link, (page.parent / unquote(parts.path or page.name)).resolve(), unquote(parts.fragment)


def broken_links(page):
    return [
        link
        for link, target, anchor in local_links(page)
        if not target.exists() or (anchor and anchor not in [token.attrGet("id") for token in tokens(target)])
    ]


@pytest.mark.parametrize("page", sorted(str(page.relative_to(ROOT)) for page in PAGES))
def test_no_link_is_broken(page):
    assert broken_links(ROOT / page) == []


def test_a_missing_file_or_heading_is_found(write):
    write("other.md", ["## What `import` reads", "```", "# Code", "```"])
    sound = "[a](other.md#what-import-reads) [b](#top) [c](https://example.org/x)"
    page = write("page.md", ["# Top", sound, "[d](other.md#code) [e](#bottom) ![f](gone.png)"])
    assert broken_links(page) == ["other.md#code", "#bottom", "gone.png"]


def test_the_readme_leads_to_every_page_of_the_manual():
    linked = {target for _, target, _ in local_links(ROOT / "README.md")}
    assert {page.resolve() for page in (ROOT / "docs").rglob("*.md")} - linked == set()
