"""Putting the site together."""

import json
import multiprocessing
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from course_lib.workflow.html.markdown import trusted_markdown
from course_lib.workflow.site import assets, contents, folder, live, render
from course_lib.workflow.site.article import Article, make_article
from course_lib.workflow.site.contents import Guide, Lesson, Page
from course_lib.workflow.site.downloads import Downloads, site_address
from course_lib.workflow.site.glossary import linked_to_sections
from course_lib.workflow.site.lesson_page import lesson_article
from course_lib.workflow.site.reference import reference_markdown
from course_lib.workflow.site.search import search_index
from course_lib.workflow.site.slides import slides_of

FRONT = Page("index.html", "Will It Predict?")
SEARCH = Page("search.html", "Search")
GLOSSARY = "docs/glossary.html"
SHOWCASE = 3  # the lesson whose explorer is on the front page
MOST_WORKERS = 6  # Each holds its own copy of the libraries.


def build_site(
    out: Path, on_lesson: Callable[[str], None], warn: Callable[[str], None], url: str | None = None
) -> Path:
    """Build the site in `out` and give its front page. Each lesson is reported once it has run."""
    lessons = contents.lessons()
    downloads = Downloads(lessons, "" if url is None else site_address(url))
    guides = contents.guides(
        reference=reference_markdown(), assignments=downloads.assignments_page(lessons)
    )
    files = assets.static_files() | downloads.files | _pictures_in_docs()
    # Before the slow part, and not only after it.
    pages = [FRONT, SEARCH, *lessons, *guides, *(lesson.slides for lesson in lessons)]
    folder.refuse_clashes(out, [*files, *(page.path for page in pages)])

    try:
        python = live.python_for_pages()
    except CourseError as missing:
        warn(f"The site can be read, but cannot check answers. {missing}")
        python = live.Python({}, {})
    files |= python.files

    articles: dict[Page, Article] = {}
    for article in _run_lessons(lessons, has_python=bool(python.plan)):
        articles[article.page] = article
        files |= article.pictures | article.archives
        on_lesson(article.page.title)
    for guide in guides:
        article = make_article(guide, downloads.with_command(trusted_markdown(guide.markdown)))
        is_glossary = guide.path == GLOSSARY
        articles[guide] = linked_to_sections(article, articles.values()) if is_glossary else article

    notebooks = {lesson: json.loads(files[lesson.download]) for lesson in lessons}
    files |= _pages(
        lessons,
        guides,
        articles,
        python=python.plan,
        notebooks=notebooks,
        handouts=downloads.handouts,
    )
    searched = [*lessons, *(guide for guide in guides if not guide.is_teaching_note)]
    files["static/sections.js"] = search_index([articles[page] for page in searched])
    folder.write_site(out, files)
    return out / FRONT.path


def _run_lessons(lessons: Sequence[Lesson], has_python: bool) -> Iterator[Article]:
    workers = min(os.cpu_count() or 1, MOST_WORKERS)
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool,
    ):
        yield from pool.map(lesson_article, lessons, repeat(Path(scratch)), repeat(has_python))


def _pages(
    lessons: Sequence[Lesson], guides: Sequence[Guide], articles: dict[Page, Article], **more: Any
) -> dict[str, bytes]:
    shared = {"parts": _by_group(lessons), "shelves": _by_group(guides), "lessons": lessons}
    shared |= {"articles": articles, **more}

    def filled(template: str, page: Page, **values: Any) -> bytes:
        root = "../" * page.path.count("/")
        return render(template, page=page, root=root, **shared, **values).encode()

    pages = {page.path: filled("article.html", page, article=articles[page]) for page in articles}
    for lesson in lessons:
        slides = slides_of(articles[lesson].html)
        pages[lesson.slides.path] = filled(
            "slides.html", lesson.slides, lesson=lesson, slides=slides
        )
    showcase = next(lesson for lesson in lessons if lesson.number == SHOWCASE)
    explorer = _explorer(articles[showcase])
    pages[FRONT.path] = filled("front.html", FRONT, showcase=showcase, explorer=explorer)
    pages[SEARCH.path] = filled("search.html", SEARCH)
    return pages


def _by_group(pages: Sequence[Page]) -> dict[str, list[Page]]:
    groups = dict.fromkeys(page.group for page in pages if page.group)
    return {group: [page for page in pages if page.group == group] for group in groups}


def _explorer(article: Article) -> str:
    """The article's first explorer, for a page one folder up."""
    explorer = BeautifulSoup(article.html, "html.parser").select(".wip-explorer")[0]
    return str(explorer).replace('src="../', 'src="')


def _pictures_in_docs() -> dict[str, bytes]:
    return {
        f"docs/{file.relative_to(materials.DOCS).as_posix()}": file.read_bytes()
        for file in materials.pictures_in_docs()
    }
