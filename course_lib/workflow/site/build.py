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
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.notebook.handout import without_outputs
from course_lib.workflow.site import assets, contents, folder, live, render
from course_lib.workflow.site.article import Article, make_article
from course_lib.workflow.site.contents import Guide, Lesson, Page
from course_lib.workflow.site.lesson_page import lesson_article
from course_lib.workflow.site.reference import reference_markdown

FRONT = Page("index.html", "Will It Predict?")
SEARCH = Page("search.html", "Search")
SHOWCASE = 3  # the lesson whose explorer is on the front page
MOST_WORKERS = 6  # Each holds its own copy of the libraries.


def build_site(out: Path, on_lesson: Callable[[str], None], warn: Callable[[str], None]) -> Path:
    """Build the site in `out` and give its front page. Each lesson is reported once it has run."""
    lessons, guides = contents.lessons(), contents.guides(reference_markdown())
    files = assets.static_files() | _downloads(lessons) | _pictures_in_docs()
    # Before the slow part, and not only after it.
    folder.refuse_clashes(out, [*files, *(p.path for p in (FRONT, SEARCH, *lessons, *guides))])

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
    articles |= {guide: make_article(guide, trusted_markdown(guide.markdown)) for guide in guides}

    notebooks = {lesson: json.loads(files[lesson.download]) for lesson in lessons}
    files |= _pages(lessons, guides, articles, python=python.plan, notebooks=notebooks)
    searched = [*lessons, *(guide for guide in guides if not guide.is_teaching_note)]
    files["static/sections.js"] = assets.search_index(articles[page] for page in searched)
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


def _downloads(lessons: Sequence[Lesson]) -> dict[str, bytes]:
    cleared = {lesson.download: without_outputs(read_notebook(lesson.source)) for lesson in lessons}
    return {path: json.dumps(notebook, indent=1).encode() for path, notebook in cleared.items()}


def _pictures_in_docs() -> dict[str, bytes]:
    return {
        f"docs/{file.relative_to(materials.DOCS).as_posix()}": file.read_bytes()
        for file in materials.DOCS.rglob("*")
        if file.suffix in (".png", ".svg", ".jpg", ".gif", ".webp")
    }
