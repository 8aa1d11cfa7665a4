"""Search, and the glossary's links."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from course_lib.workflow.html.markdown import trusted_markdown
from course_lib.workflow.site.plain_maths import plain_text
from tests.workflow.site.built import OVERFITTING, PHONE, parsed

FIRST_RESULTS = {
    "outliers": "notebooks/03",
    "LOOCV": "notebooks/08",
    "occam": "notebooks/04",
    "Occam’s razors": "notebooks/04",
    "regularization": "notebooks/16",
    "regularising": "notebooks/16",
    "what is leverage?": "notebooks/0[38]",
    "one standard error": "notebooks/10",
    "over-fitted": "notebooks/03",
    "overfiting": "notebooks/03",
    "decision trees": "notebooks/14",
    "autoregr": "notebooks/13",
    "R2": "notebooks/01",
    "cross_validate": "docs/reference.html#clcross_validate",
    "late penalties": "docs/",
}


def test_the_first_result_is_where_the_thing_is_taught(visit):
    tab, wrong = visit("search.html"), {}
    for typed, wanted in FIRST_RESULTS.items():
        tab.get_by_role("searchbox").fill(typed)
        first = tab.evaluate("document.querySelector('#results a')?.getAttribute('href') ?? ''")
        if not re.match(wanted, first):
            wrong[typed] = first
    assert wrong == {}


def test_search_finds_a_term_and_leads_to_it(visit):
    tab = visit(OVERFITTING)
    tab.get_by_role("searchbox").fill("Noise floor")
    tab.keyboard.press("Enter")
    expect(tab.locator("#results mark").first).to_contain_text("noise", ignore_case=True)
    tab.locator("#results a[href*=glossary]").first.click()
    expect(tab).to_have_url(re.compile("glossary.html#noise-floor$"))
    expect(tab.locator("#noise-floor")).to_be_in_viewport()


@pytest.mark.parametrize("typed", ["<b>(qqq[", "__proto__", "zq " * 100], ids=len)
def test_a_query_is_only_text(visit, typed):
    tab = visit("search.html", PHONE)
    tab.get_by_role("searchbox").fill(typed)
    expect(tab.get_by_role("status")).to_have_text(f"0 sections for “{typed}”.")


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"(y_i - \hat y_i)^2", "(yᵢ − ŷᵢ)²"),
        (r"\frac{e_i}{1 - h_i}", "eᵢ/(1 − hᵢ)"),
        (r"\sqrt{a + b} = -2", "√(a + b) = − 2"),
        (r"y_{t-1} + x^d", "yₜ₋₁ + x^d"),
    ],
)
def test_a_formula_can_be_read_as_text(latex, plain):
    assert plain_text(BeautifulSoup(trusted_markdown(f"${latex}$"), "html.parser")) == plain


def test_the_glossary_leads_to_the_section_that_teaches_a_term(site):
    glossary = parsed(site / "docs/glossary.html")
    links = [link["href"] for link in glossary.select("article a[href*='notebooks/']")]
    assert sum("#" in link for link in links) > 0.97 * len(links)
    outlier = glossary.select_one("#outlier + p a")["href"]
    assert outlier == f"../{OVERFITTING}#the-pull-of-one-reading"
