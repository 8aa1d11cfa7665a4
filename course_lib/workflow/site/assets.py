"""The files that every page shares: style, scripts, a maths font and the search index."""

import json
from collections.abc import Iterable
from importlib import resources

from course_lib.workflow.site.article import Article


def static_files() -> dict[str, bytes]:
    folder = resources.files(__package__) / "static"
    return {f"static/{file.name}": file.read_bytes() for file in folder.iterdir()}


def search_index(articles: Iterable[Article]) -> bytes:
    """A script rather than JSON, because a page opened from a file may not fetch."""
    entries = [
        {
            "address": f"{article.page.path}#{section.anchor}",
            "page": article.page.title,
            "heading": section.heading,
            "text": section.text.strip(),
        }
        for article in articles
        for section in article.sections
    ]
    return f"const SECTIONS = {json.dumps(entries, ensure_ascii=False)};\n".encode()
