"""A lesson's presenting view, taken from its page: one thing to a screen."""

from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag

TAKE_AWAYS = "what-to-take-away"


@dataclass(frozen=True)
class Slide:
    kind: str
    heading: str
    html: str


def slides_of(article_html: str) -> list[Slide]:
    """Its votes, figures and take-aways, in the lesson's order."""
    slides = []
    heading, anchor, lead_in = "", "", ""
    for block in BeautifulSoup(article_html, "html.parser").find_all(True, recursive=False):
        if block.name in ("h2", "h3") and not str(block["id"]).startswith("exercise-"):
            heading, anchor = block.get_text(), str(block["id"])
        if block.select_one(".wip-vote"):
            slides.append(Slide("vote", heading, lead_in + block.decode_contents()))
        slides += [Slide("picture", heading, str(each)) for each in block.select(".figure")]
        if anchor == TAKE_AWAYS:
            slides += [Slide("point", heading, point) for point in _points(block)]
        lead_in = _paragraph(block)
    return slides


def _points(block: Tag) -> list[str]:
    """A paragraph, each item of a list, or each row of a table."""
    if block.name == "p":
        return [block.decode_contents()]
    headings = block.select(".scrolls:scope thead th")
    rows = [
        "".join(
            f"<p><small>{heading.decode_contents()}</small><br>{cell.decode_contents()}</p>"
            for heading, cell in zip(headings, row.find_all("td"), strict=False)
        )
        for row in block.select(".scrolls:scope tbody tr")
    ]
    return rows + [item.decode_contents() for item in block.find_all("li", recursive=False)]


def _paragraph(block: Tag) -> str:
    """The paragraph before a vote describes the experiment that it asks about."""
    paragraph = block if block.name == "p" else block.select_one(".optional:scope > p")
    return str(paragraph or "")
