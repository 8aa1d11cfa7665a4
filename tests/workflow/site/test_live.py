"""Live exercises in Chromium, on a site that is served below a path."""

import json
import os
import re
import zipfile
from urllib.parse import quote

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import course_lib as cl
from course_lib.teaching import lessons, practice
from course_lib.teaching.display.listings import solution_code
from course_lib.teaching.display.notices import collected, show_verdict
from course_lib.teaching.judging import check_in
from course_lib.workflow import materials
from tests.browser import chromium, serious_findings
from tests.workflow.site.built import serving

PAGES = {int(p.name[:2]): f"notebooks/{p.stem}.html" for p in materials.lesson_notebooks()}
EXERCISES = {(n, each.name): each for n in PAGES for each in lessons.content(n).EXERCISES}
SKIP_VOTES = "document.querySelectorAll('.wip-skip').forEach(skip => skip.click())"
SLOW = 120_000  # ms, for a busy machine


@pytest.fixture(scope="module")
def address(site):
    if not (site / "python").exists():
        reason = "The browser's Python could not be fetched: `course site` says why."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with serving(site.parent) as server:
        yield f"{server}{quote(site.name)}/"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def learner(browser, address):
    """A tab in a browser that has never seen the site. It fails on a script error."""
    context, faults = browser.new_context(viewport={"width": 360, "height": 740}), []
    inside = (address, "blob:")
    context.on("request", lambda sent: sent.url.startswith(inside) or faults.append(sent.url))
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.set_default_timeout(SLOW)
    tab = context.new_page()
    tab.on("dialog", lambda dialog: dialog.accept())
    yield tab
    context.close()
    assert faults == []


@pytest.fixture
def tab(browser, address):
    yield from learner(browser, address)


@pytest.fixture(scope="module")
def warm(browser, address):
    """Lesson 03. Its one Python serves most of these tests."""
    for tab in learner(browser, address):
        tab.goto(address + PAGES[3])
        tab.evaluate(SKIP_VOTES)
        yield tab


def box_of(tab, name):
    return tab.locator(f'[data-exercise="{name}"]').get_by_role("textbox")


def status_of(tab, name):
    return tab.locator(f'[data-exercise="{name}"]').get_by_role("status")


def press_check(tab, name, code):
    box_of(tab, name).fill(code)
    tab.locator(f'[data-exercise="{name}"]').get_by_role("button", name="Check").click()


def verdict(tab, name, code):
    press_check(tab, name, code)
    expect(status_of(tab, name)).not_to_have_text("Checking…", timeout=SLOW)
    return status_of(tab, name).inner_text()


def in_a_notebook(exercise, code):
    names = {"np": np, "cl": cl}
    exec(code, names)
    with collected() as shown:
        judged = check_in(exercise, names)
        show_verdict(judged, judged.detail)
    return shown[0]["text/html"]


@pytest.mark.parametrize("number", PAGES, ids="l{:02d}".format)
def test_blanks_solutions_and_known_mistakes_are_judged_as_in_a_notebook(site, warm, number):
    page = BeautifulSoup((site / PAGES[number]).read_text("utf-8"), "html.parser")
    for place, exercise in enumerate(lessons.content(number).EXERCISES):
        if not (live := page.select_one(f'[data-exercise="{exercise.name}"]')):
            continue

        def asked(code, live=live, name=exercise.name):
            request = {"kind": "check", "lesson": number, "exercise": name, "code": code}
            request |= {"earlier": {}, "variables": live["data-variables"]}
            call = "([request, archives]) => sitePython.ask(request, {archives})"
            return warm.evaluate(call, [request, [live["data-archive"]]])

        assert asked(live.textarea.text)["outcome"] == "not attempted", exercise.name
        assert asked(solution_code(exercise))["outcome"] == "right", exercise.name
        for index in range(len(exercise.mistakes)):
            code = (
                "from course_lib.teaching import lessons\n"
                f"it = lessons.content({number}).EXERCISES[{place}]\n"
                f"{exercise.name} = it.answer_from(it.mistakes[{index}].implementation)"
            )
            reply = asked(code)
            assert reply["outcome"] == "wrong"
            assert in_a_notebook(exercise, code) in reply["html"]


def test_only_an_exercise_that_needs_another_library_is_not_live(site, address):
    left_out = {}
    for number, path in PAGES.items():
        page = BeautifulSoup((site / path).read_text("utf-8"), "html.parser")
        for exercise in page.select(".exercise:not([data-exercise])"):
            assert (site / "notebooks" / exercise.select_one("a[download]")["href"]).is_file()
            name = re.search(r'lesson\.check\("(\w+)"\)', exercise.text)[1]
            left_out[number, name] = re.search(r"needs (\S+),", exercise.text)[1]
    assert left_out[4, "rmse_using"] == "pandas"
    # Part IV sets some of its exercises in scikit-learn on purpose.
    assert sum(number < 18 for number, _ in left_out) <= len(EXERCISES) // 10
    assert {(18, "importance"), (19, "my_auc")}.isdisjoint(left_out)


@pytest.mark.parametrize(
    "body",
    [
        "return row",
        "row = 0; return degree * x[row] * y[row]",
        "return x[1000] ^ 2",
        "pass",
        "return x[..., 0] * np.nan",
    ],
)
def test_an_unforeseen_answer_gets_the_notebooks_diagnosis(warm, body):
    code = f"def pull(degree, x, y, row):\n    {body}"
    expected = BeautifulSoup(in_a_notebook(EXERCISES[3, "pull"], code), "html.parser")
    # Code that was not read from a file has no line to quote.
    shown = verdict(warm, "pull", code).replace(f" at `{body}`", "").replace(f" at {body}", "")
    assert "".join(expected.text.split()) in "".join(shown.split())


def test_the_lessons_variables_are_at_hand_and_what_is_printed_is_text(warm):
    code = "print('<b>', len(x_train))\ndef pull(degree, x, y, row):\n    print('row', row)\n"
    shown = verdict(warm, "pull", code)
    assert "<b> 20" in shown
    assert re.search(r"called your function\s+row \d", shown)
    assert serious_findings(warm) == []
    assert warm.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("number", practice.numbers(), ids="l{:02d}".format)
def test_every_family_of_practice_questions_is_drawn_in_the_browser(warm, number):
    for turn in range(len(practice.families(number))):
        request = {"kind": "practice", "lesson": number, "turn": turn}
        assert "The answer is" in warm.evaluate("sent => sitePython.ask(sent)", request)["form"]


def test_another_practice_question_is_drawn_and_answered(warm):
    form = warm.locator(".wip-practice")
    for _ in practice.families(3):
        before = form.text_content()
        warm.get_by_role("button", name="Another question").click()
        expect(form).not_to_have_text(before, timeout=SLOW)
        answer = re.search(r"The answer is (\S+?)\.?(\s|$)", form.text_content())[1]
        if form.get_by_role("radio").count():
            form.get_by_role("radio").nth("ABCDEFGH".index(answer[0])).check()
        else:
            form.get_by_role("textbox").fill(answer)
        form.get_by_role("button").click()
        expect(form.get_by_role("status")).to_contain_text("Right")


def test_progress_is_remembered_and_an_endless_loop_is_stopped(tab, address):
    tab.clock.install()
    tab.goto(address + PAGES[3])
    tab.evaluate(SKIP_VOTES)
    press_check(tab, "pull", "while True: pass")
    expect(tab.get_by_role("progressbar")).to_be_visible()
    tab.get_by_role("button", name="Stop").wait_for()
    tab.clock.fast_forward(25_000)
    expect(status_of(tab, "pull")).to_contain_text("endless loop")
    solution = solution_code(EXERCISES[3, "two_errors"])
    assert verdict(tab, "two_errors", solution).startswith("Right.")

    tab.reload()
    expect(box_of(tab, "two_errors")).to_have_value(solution)
    expect(status_of(tab, "two_errors")).to_contain_text("Right.")
    tab.goto(address + "index.html")
    expect(tab.locator("a[data-lesson='3']")).to_contain_text(
        re.compile(r"1 of \d exercises right")
    )
    assert serious_findings(tab) == []
    tab.get_by_role("link", name="Next: lesson 03").click()
    expect(box_of(tab, "pull")).to_be_in_viewport()

    tab.go_back()
    tab.get_by_role("button", name="Clear my progress").click()
    expect(tab.get_by_role("link", name="Next: lesson")).to_be_hidden()
    assert tab.evaluate("localStorage.length") == 0


def test_reading_loads_no_python_and_votes_and_quizzes_are_remembered(tab, address):
    sent = []
    tab.context.on("request", lambda request: sent.append(request.url))
    tab.goto(address + PAGES[3])
    vote, option = tab.locator(".wip-vote:has([type=radio])").first, ".wip-quiz input >> nth=5"
    tab.evaluate("document.querySelectorAll('.wip-vote:has([type=number]) .wip-skip')[0]?.click()")
    vote.get_by_role("radio").last.check()
    vote.get_by_role("button", name="Check my prediction").click()
    result = vote.get_by_role("status").text_content()
    tab.locator(option).check()
    tab.goto(address + "index.html")
    tab.goto(address + PAGES[3])
    expect(vote.get_by_role("status")).to_have_text(result)
    expect(vote.get_by_role("radio").last).to_be_checked()
    expect(tab.locator(option)).to_be_checked()
    assert [url for url in sent if re.search(r"/python/|worker", url)] == []


def test_a_download_that_fails_is_reported_and_tried_again(tab, address):
    tab.context.route("**/*.wasm", lambda route: route.fulfill(status=503))
    tab.goto(address + PAGES[3])
    tab.evaluate(SKIP_VOTES)
    assert "pyodide.asm.wasm: the server answered 503" in verdict(tab, "pull", "1")
    tab.context.route("**/*.wasm", lambda route: route.fulfill(status=404))
    assert "answered 404" in verdict(tab, "pull", "1")


def test_the_editor_indents_and_never_traps_the_keyboard(tab, address):
    tab.context.route("**/worker.js", lambda route: route.abort())
    tab.goto(address + PAGES[3])
    tab.evaluate(SKIP_VOTES)
    box, check = box_of(tab, "pull"), tab.locator("[data-exercise=pull] .check")
    blank = box.input_value()
    box.focus()
    tab.keyboard.press("Tab")
    expect(check).to_be_focused()
    box.fill("")
    tab.keyboard.type("def f(x):\nif x:\nx = 1\n")
    for key in ["Backspace", "Shift+Tab", "Tab", "x", "Enter", "Escape", "Tab"]:
        tab.keyboard.press(key)
    expect(box).to_have_value("def f(x):\n    if x:\n        x = 1\n    x\n    ")
    expect(check).to_be_focused()
    box.press("Shift+Enter")
    expect(status_of(tab, "pull")).to_contain_text("could not be loaded")
    tab.get_by_role("button", name="Start again").click()
    expect(box).to_have_value(blank)


def test_from_a_file_a_page_says_how_to_serve_it_and_its_notebook_has_the_answers(
    browser, site, address
):
    code = "# </script> é\ndef pull(degree, x, y, row):\n    return 1"
    for tab in learner(browser, site.as_uri()):
        tab.goto((site / PAGES[3]).as_uri())
        tab.evaluate(SKIP_VOTES)
        assert "python -m http.server" in verdict(tab, "pull", code)
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download the notebook").click()
        original = site / PAGES[3].replace(".html", ".ipynb")
        assert download.value.suggested_filename == original.name
        saved = nbformat.read(download.value.path(), 4)
    nbformat.validate(saved)
    pairs = zip(saved.cells, json.loads(original.read_bytes())["cells"], strict=True)
    changed = [mine.source for mine, theirs in pairs if mine.source != theirs["source"]]
    assert changed == [f'{code}\n\n\nlesson.check("pull")']


def test_the_browsers_library_holds_no_assignment(site, address):
    with zipfile.ZipFile(next(site.glob("python/course-*.zip"))) as library:
        assert "course_lib/teaching/judging.py" in library.namelist()
        assert [name for name in library.namelist() if "assignment" in name] == []
