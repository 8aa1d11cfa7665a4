import pytest
from bs4 import BeautifulSoup

from course_lib.workflow.html.markdown import trusted_markdown
from course_lib.workflow.site.article import make_article
from course_lib.workflow.site.contents import Page


def article(markdown):
    return make_article(Page("docs/guide.html", "Guide"), trusted_markdown(markdown))


@pytest.mark.parametrize(
    ("written", "published"),
    [
        ("lms.md#term-total", "lms.html#term-total"),
        ("../notebooks/03_a.ipynb#Real-cars", "../notebooks/03_a.html#real-cars"),
        ("teaching-notes/", "teaching-notes.html"),
        ("../README.md#limits", "../index.html"),
        ("https://example.org/page.md", "https://example.org/page.md"),
        ("#limits", "#limits"),
    ],
)
def test_links_between_sources_become_links_between_pages(written, published):
    assert f'<a href="{published}">' in article(f"[text]({written})").html


def test_a_link_to_what_is_not_published_keeps_its_text():
    assert article("[a1](../assignments/source/a1/a1.ipynb)").html.strip() == "<p>a1</p>"


def test_repeated_headings_keep_their_own_anchor_and_text():
    sections = article("## Limits\n\nOne.\n\n## Limits\n\nTwo.").sections
    found = [(section.anchor, section.text.strip()) for section in sections]
    assert found == [("limits", "One."), ("limits-1", "Two.")]


def test_money_is_not_maths():
    assert "<math" not in trusted_markdown("From $5 to $6.")
    assert "<msup>" in trusted_markdown("From $5^2$.")


def test_only_a_wordy_tables_cells_carry_their_headings():
    table = "| Word | Means |\n|---|---|\n| fold | {} |"
    assert '<td data-heading="Means">a part' in article(table.format("a part " * 20)).html
    assert "data-heading" not in article(table.format("a part")).html


def test_an_optional_section_runs_to_the_next_heading_of_its_level():
    page = article("## Optional: more\n\nA.\n\n### Exercise\n\nB.\n\n## Core\n\nC.")
    marked = BeautifulSoup(page.html, "html.parser").select(".optional")
    assert [block.get_text() for block in marked] == ["A.", "Exercise", "B."]


def test_code_that_may_wrap_is_still_the_same_code():
    code = "f(x[0], g())[1] < 2\n"
    html = article(f"```python\n{code}```").html
    assert "f(<wbr/>x[" in html
    assert BeautifulSoup(html, "html.parser").pre.get_text() == code
