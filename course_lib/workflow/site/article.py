"""A page's own content, made fit for the site: anchors, links, pictures and searchable text."""

import base64
import hashlib
import io
import posixpath
import re
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from PIL import Image

from course_lib.workflow.site.contents import Page
from course_lib.workflow.site.plain_maths import plain_text

_HEADINGS = ("h1", "h2", "h3")
_WORDY_ROW = 80  # characters
_AFTER_BRACKET = re.compile(r"(?<=[(\[])(?![)\]])")
_EMBEDDED = "data:image/png;base64,"


@dataclass
class Section:
    level: int
    anchor: str
    heading: str
    text: str = ""
    terms: list[str] = field(default_factory=list)  # what it sets in bold, and so defines
    formulas: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Article:
    page: Page
    html: str
    sections: list[Section]
    pictures: dict[str, bytes]  # by path within the site
    live: tuple[str, ...] = ()  # the exercises that the page checks
    archives: dict[str, bytes] = field(default_factory=dict)  # what checking them needs


def make_article(page: Page, html: str) -> Article:
    soup = BeautifulSoup(html, "html.parser")
    _anchor_headings(soup)
    for link in soup.select("a[href]:not([download])"):
        _retarget(link, page)
    for table in soup.select("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "scrolls"}))
        _label_cells_if_wordy(table)
    for formula in soup.select(".math.inline"):
        _keep_punctuation_with(formula)
    for corner in soup.select("th:empty"):
        corner.name = "td"
    pictures = dict(_move_out(image) for image in soup.select(f'img[src^="{_EMBEDDED}"]'))
    sections = _sections(soup)
    _mark_optional(soup)
    _prepare_to_wrap(soup)
    return Article(page, str(soup), sections, pictures)


def slug(heading: str) -> str:
    """A heading's anchor, as GitHub makes it.

    >>> slug("Exercise 2: R², by hand")
    'exercise-2-r-by-hand'
    """
    kept = (c for c in heading.strip().lower() if c.isalpha() or c.isdecimal() or c in " -_")
    return "".join(kept).replace(" ", "-")


def _anchor_headings(soup: BeautifulSoup) -> None:
    seen: Counter[str] = Counter()
    for heading in soup.select("h1, h2, h3, h4"):
        anchor = slug(heading.get_text())
        heading["id"] = f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def _retarget(link: Tag, page: Page) -> None:
    address = urlsplit(str(link["href"]))
    if address.scheme or not address.path:
        return
    folder = posixpath.dirname(page.path)
    target = posixpath.normpath(posixpath.join(folder, address.path))
    if target in ("README.md", "docs", "notebooks"):
        link["href"] = posixpath.relpath("index.html", folder)
    elif target.startswith(("docs/", "notebooks/")):
        stem, suffix = posixpath.splitext(posixpath.relpath(target, folder))
        path = stem + (".html" if suffix in (".md", ".ipynb", "") else suffix)
        # Jupyter's anchors keep the heading's capitals and punctuation.
        link["href"] = address._replace(path=path, fragment=slug(address.fragment)).geturl()
    else:
        link.unwrap()  # Source code and assignments' sources are not on the site.


def _label_cells_if_wordy(table: Tag) -> None:
    """On a phone such a table's cells are stacked, so each needs its column's heading."""
    rows = table.select("tbody tr")
    if table.has_attr("class") or all(len(row.get_text()) <= _WORDY_ROW for row in rows):
        return
    table["class"] = "wordy"
    headings = [heading.get_text() for heading in table.select("thead th")]
    for row in rows:
        for heading, cell in zip(headings, row.select("td"), strict=False):
            cell["data-heading"] = heading


def _keep_punctuation_with(formula: Tag) -> None:
    """Or else a line could start with the full stop that follows a formula."""
    after = formula.next_sibling
    if isinstance(after, NavigableString) and (marks := re.match(r"[.,;:?)]+", after)):
        formula.append(marks[0])
        after.replace_with(after[marks.end() :])


def _move_out(image: Tag) -> tuple[str, bytes]:
    """Give an embedded picture a file, so that it is fetched only when it is about to be seen."""
    picture = Image.open(io.BytesIO(base64.b64decode(str(image["src"]).removeprefix(_EMBEDDED))))
    packed = io.BytesIO()
    picture.convert("RGB").save(packed, "webp", lossless=True, method=1, quality=25)
    path = f"figures/{hashlib.sha256(packed.getvalue()).hexdigest()[:16]}.webp"
    height = round(int(str(image["width"])) * picture.height / picture.width)
    image.attrs.update(src=f"../{path}", height=str(height), loading="lazy")
    image.attrs.pop("style", None)
    return path, packed.getvalue()


def _sections(soup: BeautifulSoup) -> list[Section]:
    """The prose under each heading. A lesson's code, outputs and answers are not searched."""
    sections: list[Section] = []
    for block in soup.find_all(True, recursive=False):
        if block.name in _HEADINGS:
            sections.append(Section(int(block.name[1]), str(block["id"]), plain_text(block)))
        elif sections and not block.has_attr("data-unsearched"):
            sections[-1].text += f"{plain_text(block)} "
            sections[-1].terms += map(plain_text, block.find_all("strong"))
            sections[-1].formulas += map(plain_text, block.find_all("math"))
    return sections


def _prepare_to_wrap(soup: BeautifulSoup) -> None:
    """On a phone code wraps, at best after a bracket. Printed columns must not, and scroll."""
    for code in soup.select("pre > code"):
        for text in code.find_all(string=_AFTER_BRACKET, recursive=False):
            pieces = _AFTER_BRACKET.split(text)
            text.replace_with(*[x for piece in pieces for x in (soup.new_tag("wbr"), piece)][1:])
    for printed in soup.select("pre.printed"):
        if sum("  " in line for line in printed.get_text().splitlines()) > 1:
            printed["class"] = "printed aligned"


def _mark_optional(soup: BeautifulSoup) -> None:
    """Block by block, because a vote hides the article's children as far as the next heading."""
    for heading in soup.select(":is(h2, h3)[id^=optional-]"):
        for block in heading.find_next_siblings(True):
            if block.name in _HEADINGS and block.name <= heading.name:
                break
            if block.name in _HEADINGS:
                block["class"] = "optional"
            else:
                block.wrap(soup.new_tag("div", attrs={"class": "optional"}))
