from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib.workflow.html.markdown import LONGEST_MARKDOWN, markdown

PIECES = [
    *("$", "$$", "{", "}", "\\text{", "\\href{", "\\style{", "\\color{", "\\begin{align}"),
    *("\\end{align}", "<script>", "</math>", "<img src=x onerror=y>", '" onclick="y', "[a]("),
    *("![a](", "javascript:y", ")", "`", "\n", "&lt;", "x"),
]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.attributes = set(), {}
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names.add(tag)
        self.attributes |= dict(attrs)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_no_text_becomes_a_script_or_a_request(text):
    tags = Tags(markdown(text))
    assert not tags.names & {"script", "img", "style"}
    assert not any(name.startswith("on") or name in ("src", "style") for name in tags.attributes)
    assert not tags.attributes.get("href", "").startswith("javascript")


@pytest.mark.parametrize("text", ["$\\frac{1}{n}$", "$$\\frac{1}{n}$$", "a $$\\frac{1}{n}$$ b"])
def test_maths_becomes_mathml(text):
    assert "mfrac" in Tags(markdown(text)).names


@pytest.mark.parametrize("latex", ["x^", "{" * 1500, "\\def\\a{xx}\\def\\b{\\a\\a}\\b"])
def test_broken_or_self_expanding_maths_is_shown_as_typed(latex):
    assert f"<code>{latex}</code>" in markdown(f"${latex}$")


def test_very_long_text_is_cut():
    assert len(markdown("*a" * LONGEST_MARKDOWN)) < LONGEST_MARKDOWN + 100
