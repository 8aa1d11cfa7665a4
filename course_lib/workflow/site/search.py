"""The index that `static/search.js` reads."""

import json
from collections.abc import Sequence

from course_lib.workflow.site import words
from course_lib.workflow.site.article import Article
from course_lib.workflow.site.contents import SHELVES, Lesson, Page


def search_index(articles: Sequence[Article]) -> bytes:
    """A script rather than JSON, because a page opened from a file may not fetch."""
    sections = [
        {
            "address": f"{article.page.path}#{section.anchor}",
            "page": article.page.title,
            "heading": section.heading,
            "terms": section.terms,
            "text": section.text.strip(),
            "weight": _weight(article.page),
        }
        for article in articles
        for section in article.sections
    ]
    names = [
        [" ".join(words.stems(name)) for name in (other, ours)]
        for ours, others in words.OTHER_NAMES.items()
        for other in others.split(", ")
    ]
    everything = [f"{each['heading']} {each['text']} {each['terms']}" for each in sections]
    vocabulary = words.words_in(" ".join([*everything, *words.OTHER_NAMES.values()]))
    index = {
        "sections": sections,
        "stems": [[word, words.stem(word)] for word in sorted(set(vocabulary))],
        "spellings": [[pattern, new.replace("\\", "$")] for pattern, new in words.SPELLINGS],
        "ignored": sorted(words.IGNORED),
        "otherNames": names,
    }
    return f"const INDEX = {json.dumps(index, ensure_ascii=False, separators=(',', ':'))};".encode()


def _weight(page: Page) -> float:
    """A lesson comes before what a learner looks up, and that before the rest of the manual."""
    if isinstance(page, Lesson):
        return 1
    return 0.75 if page.group in [*SHELVES][:2] else 0.5
