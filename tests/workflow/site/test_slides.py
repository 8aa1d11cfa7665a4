"""The presenting view, worked as a lecturer would."""

import pytest
from playwright.sync_api import expect

from course_lib.teaching import lessons
from course_lib.workflow.site import contents
from tests.browser import serious_findings
from tests.workflow.site.built import OVERFITTING, parsed

SLIDES = "present/03_overfitting.html"
PROJECTOR = {"width": 1024, "height": 768}
# Presses a clicker's button through the whole lesson, and lists the screens that overflow.
CLICK_THROUGH = """async () => {
  const slides = [...document.querySelectorAll(".slide")], faults = [];
  await Promise.all([...document.querySelectorAll(".wip-frame:not([hidden]) img, .figure > img")]
    .map((image) => ((image.loading = "eager"), image.decode())));
  for (let presses = 0; presses < 2 * slides.length; presses++) {
    const shown = slides.find((slide) => !slide.hidden);
    const over = [shown.scrollHeight - shown.clientHeight, shown.scrollWidth - shown.clientWidth];
    if (Math.max(...over) > 1) faults.push(shown.ariaLabel);
    shown.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
  }
  return slides.at(-1).hidden ? ["never ends"] : faults;
}"""


@pytest.mark.parametrize("lesson", contents.lessons(), ids=lambda lesson: f"{lesson.number:02d}")
def test_a_lessons_question_figures_and_votes_each_fit_a_screen(site, visit, lesson):
    page, slides = parsed(site / lesson.path), parsed(site / lesson.slides.path)
    assert slides.select_one(".question").get_text() == page.select_one("h1 + p strong").get_text()
    assert len(slides.select(".slide.picture")) == len(page.select(".figure"))
    votes = getattr(lessons.content(lesson.number), "VOTES", [])
    assert len(slides.select(".slide.vote")) == len(votes)
    assert len(slides.select(".slide.point")) >= 3 or lesson.number == 0
    assert visit(lesson.slides.path, PROJECTOR).evaluate(CLICK_THROUGH) == []


def test_a_clicker_shows_a_votes_result_before_it_goes_on(visit):
    tab = visit(OVERFITTING)
    tab.get_by_role("link", name="Present", exact=True).click()
    tab.wait_for_url("**#1")
    shown = tab.locator(".slide:visible")
    tab.keyboard.press("PageDown")
    tab.keyboard.press("ArrowRight")
    expect(shown).to_contain_text("Predict.")
    expect(shown).not_to_contain_text("The result:")
    shown.get_by_role("radio").first.check()
    tab.keyboard.press("PageDown")
    expect(shown).to_contain_text("The result differs from your prediction.")
    assert serious_findings(tab) == []
    tab.keyboard.press("PageDown")
    expect(shown.locator("img")).to_be_visible()
    tab.reload()
    tab.keyboard.press("PageUp")
    expect(shown.get_by_role("radio").first).to_be_enabled()
    tab.keyboard.press("b")
    expect(shown).to_have_count(0)
    tab.keyboard.press("PageDown")
    expect(shown).not_to_contain_text("The result:")


@pytest.mark.parametrize("control", [".wip-explorer input", ".wip-drag [role=slider]"])
def test_up_and_down_move_a_control_and_a_clicker_still_turns_the_page(visit, control):
    tab = visit(SLIDES)
    slider = tab.locator(control).first
    number = slider.evaluate(
        "s => [...s.closest('main').children].indexOf(s.closest('.slide')) + 1"
    )
    tab = visit(f"{SLIDES}#{number}")
    expect(slider).to_be_visible()
    before = slider.get_attribute("aria-valuetext")
    tab.keyboard.press("ArrowUp")
    expect(slider).not_to_have_attribute("aria-valuetext", before)
    slider.press("PageDown")
    expect(slider).to_be_hidden()
