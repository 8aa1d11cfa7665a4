"""Reading a lesson on a small screen."""

from playwright.sync_api import expect

from tests.browser import serious_findings
from tests.workflow.site.built import OVERFITTING, PHONE


def test_a_figure_is_enlarged_and_its_slider_stays_in_reach(visit):
    tab = visit(OVERFITTING, PHONE)
    tab.locator("[data-vote='03-training_error'] .wip-skip").click()
    figure = tab.locator(".figure:has(.wip-explorer)")
    picture = figure.locator("img:visible")
    picture.click(position={"x": 330, "y": 50})
    assert picture.bounding_box()["width"] >= int(picture.get_attribute("width"))
    assert picture.bounding_box()["x"] < -PHONE["width"]
    expect(figure.get_by_role("slider")).to_be_in_viewport(ratio=1)
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert serious_findings(tab) == []
    figure.get_by_role("button").press("Enter")
    assert picture.bounding_box()["width"] <= PHONE["width"]


def test_the_contents_list_leads_to_a_section(visit):
    tab = visit(OVERFITTING, PHONE)
    tab.locator("summary", has_text="On this page").press("Enter")
    tab.get_by_role("link", name="Real cars").click()
    expect(tab.locator("#real-cars")).to_be_in_viewport()


def test_a_handout_is_saved_from_a_page_opened_as_a_file(site, visit):
    tab = visit("docs/assignments.html", PHONE)
    with tab.expect_download() as saving:
        tab.get_by_role("link", name="Assignment 2").click()
    original = site / "assignments" / saving.value.suggested_filename
    assert saving.value.path().read_bytes() == original.read_bytes()
