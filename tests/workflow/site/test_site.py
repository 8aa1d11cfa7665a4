"""`course site`, then its pages in a real browser."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from playwright.sync_api import expect

import course_lib as cl
from course_lib import teaching
from course_lib.teaching import lessons, progress_log
from course_lib.teaching.quiz import dealt
from course_lib.workflow import materials
from tests.browser import serious_findings
from tests.commands import run
from tests.workflow.site.built import OVERFITTING, PHONE, parsed

LESSONS = {f"notebooks/{path.stem}.html": path for path in materials.lesson_notebooks()}
GUIDES = [
    f"docs/{path.relative_to(materials.DOCS).with_suffix('.html').as_posix()}"
    for path in sorted(materials.DOCS.rglob("*.md"))
]
MADE = [
    "index.html",
    "search.html",
    "docs/reference.html",
    "docs/teaching-notes.html",
    "docs/assignments.html",
]
PAGES = [*MADE, *LESSONS, *GUIDES]
SLIDES = [path.replace("notebooks/", "present/") for path in LESSONS]
# axe-core is slow, and what it looks for comes from the templates: so, some pages of each kind.
AUDITED = re.compile(r"index|search|/(01|03|17)_|install|assignments|which-method|notes/03")
LOAD_PICTURES = """Promise.all([...document.querySelectorAll(':not(.wip-frame[hidden]) > img')]
    .map(image => (image.loading = 'eager', image.decode())))"""
CODE_OUT_OF_SIGHT = """[...document.querySelectorAll('pre:not(.aligned)')]
    .filter(code => code.scrollWidth > code.clientWidth).map(code => code.textContent)"""
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


@cache
def anchors(file):
    return [tag["id"] for tag in parsed(file).find_all(id=True)]


def linked(file):
    """The file and anchor of each link within the site."""
    for link in parsed(file).find_all("a", href=True):
        address = urlsplit(urljoin(file.as_uri(), link["href"]))
        if address.scheme == "file":
            yield Path(url2pathname(address.path)), unquote(address.fragment)


@pytest.mark.parametrize("path", PAGES)
def test_a_page_loads_offline_fits_a_phone_and_is_accessible(visit, path):
    tab = visit(path, PHONE)
    tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    tab.evaluate("document.querySelectorAll('.wip-vote').forEach(vote => vote.dataset.answer = '')")
    tab.evaluate(LOAD_PICTURES)
    tab.evaluate(NEXT_FRAME)
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert tab.locator("h1").count() == 1
    assert tab.evaluate(CODE_OUT_OF_SIGHT) == []
    if AUDITED.search(path):
        assert serious_findings(tab) == []


@pytest.mark.parametrize("path", ["index.html", "search.html?q=fold", OVERFITTING])
def test_each_kind_of_page_is_accessible_on_a_dark_desktop(visit, path):
    tab = visit(path)
    light = tab.evaluate("getComputedStyle(document.body).backgroundColor")
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("body")).not_to_have_css("background-color", light)
    assert serious_findings(tab) == []


@pytest.mark.parametrize("path", [*PAGES, *SLIDES])
def test_links_lead_somewhere(site, path):
    broken = [
        (target, anchor)
        for target, anchor in linked(site / path)
        if not (target.is_file() and target.is_relative_to(site))
        or (anchor and anchor not in anchors(target))
    ]
    assert broken == []
    assert len(set(anchors(site / path))) == len(anchors(site / path))


def test_the_front_page_leads_to_every_page(site):
    starts = ["index.html", "docs/teaching-notes.html", *LESSONS]
    reached = {target for start in starts for target, _ in linked(site / start)}
    reached = {target for target in reached if target.suffix == ".html"}
    assert reached == set(site.rglob("*.html")) == {site / path for path in [*PAGES, *SLIDES]}


@pytest.mark.parametrize("path", ["index.html", OVERFITTING])
def test_a_slider_changes_the_picture(visit, path):
    tab = visit(path)
    if path == OVERFITTING:
        tab.locator("[data-vote='03-training_error'] .wip-skip").click()
    frame = tab.locator(".wip-frame:visible img")
    before = frame.screenshot()
    tab.get_by_role("slider").press("ArrowRight")
    assert frame.get_attribute("alt").endswith("degree 5.")
    assert frame.screenshot() != before


def test_a_quiz_is_answered_by_keyboard(visit):
    tab = visit(OVERFITTING)
    (_, first, _), (_, second, _), *_ = dealt(lessons.content(3).QUIZ)[0]
    explanation = tab.locator(".why:visible")
    expect(explanation).to_have_count(0)
    tab.get_by_text("A solution").last.focus()
    tab.keyboard.press("Tab")
    tab.keyboard.press("Space")
    expect(explanation).to_contain_text(first.replace("`", ""))
    tab.keyboard.press("ArrowDown")
    expect(explanation).to_contain_text(second.replace("`", ""))


def test_maths_is_typeset_in_the_sites_own_font(visit):
    tab = visit("notebooks/01_fitting_a_model.html")
    assert tab.evaluate("document.fonts.ready.then(all => [...all].map(f => f.status))") == [
        "loaded"
    ]
    top, bottom = (part.bounding_box() for part in tab.locator("mfrac").first.locator("> *").all())
    assert top["y"] + top["height"] <= bottom["y"]


@pytest.mark.parametrize("path", PAGES)
def test_no_latex_or_markdown_is_left_showing(site, path):
    texts = parsed(site / path).main.find_all(string=True)
    not_prose = ["code", "pre", "script", "style", "textarea"]
    prose = " ".join(text for text in texts if not text.find_parent(not_prose))
    assert re.findall(r"\\[a-z]{2,}|\$[^\d\s].{,20}|\*\*\w+|`\w+`", prose) == []


@pytest.mark.parametrize("path", LESSONS)
def test_a_lesson_has_its_figures_exercises_quiz_and_notebook(site, path):
    page, source = parsed(site / path), nbformat.read(LESSONS[path], 4)
    content = lessons.content(int(LESSONS[path].name[:2]))
    stored = [out for cell in source.cells for out in cell.get("outputs", [])]
    alts = [out.data["text/plain"] for out in stored if "image/png" in out.get("data", {})]
    for figure, alt in zip(page.select(".figure"), alts, strict=True):
        assert all(image["alt"].startswith(alt) for image in figure.select("img"))
    assert all(len(explorer.select("img")) > 1 for explorer in page.select(".wip-explorer"))
    assert len(page.select(".exercise")) == len(content.EXERCISES)
    assert len(page.select(".wip-quiz fieldset")) == len(content.QUIZ)
    assert "Not attempted." not in page.get_text()

    download = nbformat.read(site / "notebooks" / page.select_one("a[download]")["href"], 4)
    nbformat.validate(download)
    assert "%pip install" in download.cells.pop(1).source
    assert [cell.source for cell in download.cells] == [cell.source for cell in source.cells]
    assert not any(cell.get("outputs") for cell in download.cells)


def test_the_reference_has_every_public_name(site):
    headings = {heading.text for heading in parsed(site / "docs/reference.html").select("h3")}
    assert headings == {f"cl.{name}" for name in [*cl.__all__, *teaching.HOMES, "colors"]}


def test_no_page_or_handout_shows_an_assignments_solution(site):
    def squeezed(text):
        return re.sub(r"\W", "", text)

    pages = squeezed("".join(parsed(site / path).get_text() for path in PAGES))
    solutions = [
        squeezed(solution)
        for path in materials.assignment_notebooks()
        for cell in nbformat.read(path, 4).cells
        for solution in re.findall(r"BEGIN SOLUTION(.+?)END SOLUTION", cell.source, re.S)
    ]
    long_enough_to_be_no_accident = [solution for solution in solutions if len(solution) > 60]
    assert long_enough_to_be_no_accident
    assert [solution for solution in long_enough_to_be_no_accident if solution in pages] == []
    assert not any(b"BEGIN SOLUTION" in file.read_bytes() for file in site.rglob("*.ipynb"))


def test_quiz_keys_are_off_the_learners_path(site):
    assert "Quiz key" in parsed(site / "docs/teaching-notes/03.html").get_text()
    assert "Quiz key" not in (site / "static/sections.js").read_text("utf-8")
    for path in LESSONS:
        assert "teaching-notes" not in {target.parent.name for target, _ in linked(site / path)}


def test_building_records_no_progress(site):
    assert progress_log.best_outcomes(site.parent) == {}


def test_a_users_file_stops_the_command_before_any_lesson_runs(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    printed = run("course", "site", tmp_path, expect=1)
    assert printed.startswith("Error:")
    assert "index.html" in printed
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("index.html", "mine")
    ]
