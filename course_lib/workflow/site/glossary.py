"""Pointing the glossary's links at the sections that teach its terms.

The source names only the lesson, so it stays right when a heading changes.
"""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bs4 import BeautifulSoup, Tag

from course_lib.workflow.site.article import Article, Section
from course_lib.workflow.site.contents import Lesson
from course_lib.workflow.site.plain_maths import plain_text
from course_lib.workflow.site.words import stems


def linked_to_sections(glossary: Article, articles: Iterable[Article]) -> Article:
    """Each section that is linked to notes the term, for search."""
    lessons = {each.page.path: each for each in articles if isinstance(each.page, Lesson)}
    soup = BeautifulSoup(glossary.html, "html.parser")
    for link in soup.select("a[href]"):
        lesson = lessons.get(posixpath.normpath(f"docs/{link['href']}"))
        term = _term(link)
        if lesson and (section := _home(term, lesson.sections)):
            link["href"] = f"{link['href']}#{section.anchor}"
            section.terms.append(plain_text(term).partition(" (")[0])
    return replace(glossary, html=str(soup))


def _term(link: Tag) -> Tag:
    row = link.find_parent("tr")
    term = row.find("math") or row.find("td") if row else link.find_previous(["h1", "h2", "h3"])
    assert isinstance(term, Tag)
    return term


def _home(term: Tag, sections: Sequence[Section]) -> Section | None:
    """Where it is in bold or in a heading, or else is first used, or else most of it is used."""
    # The opening only announces what will be taught, and the ending only repeats it.
    sections = [each for each in sections[1:] if each.anchor not in ("what-to-take-away", "quiz")]
    name = plain_text(term)
    if term.name == "math":
        return next((each for each in sections if any(name in f for f in each.formulas)), None)
    words = stems(name.partition(" (")[0])

    def holds(text: str) -> bool:
        return f" {' '.join(words)} " in f" {' '.join(stems(text))} "

    def fit(section: Section) -> tuple[bool, bool, bool, bool, int]:
        return (
            any(stems(bold) == words for bold in section.terms),
            holds(section.heading),
            any(map(holds, section.terms)),
            holds(section.text),
            len({*words} & {*stems(f"{section.heading} {section.text}")}),
        )

    best = max(sections, key=fit, default=None)
    return best if best and any(fit(best)) else None
