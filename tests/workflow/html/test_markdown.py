from html.parser import HTMLParser

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib.workflow.html.markdown import LONGEST_MARKDOWN, comment, markdown, trusted_markdown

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
@pytest.mark.parametrize("render", [markdown, comment])
def test_no_text_becomes_a_script_or_a_request(render, text):
    tags = Tags(render(text))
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


def words(html):
    return BeautifulSoup(html, "html.parser").get_text().strip()


@pytest.mark.parametrize("render", [markdown, comment, trusted_markdown])
@pytest.mark.parametrize(
    "text",
    [
        *("by $120 but by $300", "$5-$10", "$5/$6", "$1,200.50 or ($30)", "120$ and 300$"),
        *("US$ 120 and US$ 300", "$ 120 but by $ 300", "120 $ or 300 $", "$.50 or $.75"),
        *("price ($) and cost ($)", "in $, not in k$", "cars$log_mpg and cars$weight", "-$5, -$6"),
        *("$5 = x_1, in $", "2*3*4", "2 * 3 * 4", "x**2 + y**2", "(a+b)*(c+d)*(e)", "2*-3*-4"),
        *("a[0]*b[0]*c", "β*x + γ*z", "__init__", "models[0](x)", "coef_ and intercept_"),
    ],
)
def test_money_and_arithmetic_stay_as_typed(render, text):
    assert render(text).strip() == f"<p>{text}</p>"


@pytest.mark.parametrize(
    "text",
    [
        *("$x$", "$2n$", "$1 - h$", "$0.5$", "the $k$th", "R$^2$", "3$\\times$4", "($n$)"),
        *("$ \\frac{1}{n} $", "$ x $", "$ y = 2 $", "$120 for $x$ or $300", "$5, `$` and $x$"),
    ],
)
def test_maths_is_still_found(text):
    assert markdown(text).count("<math") == 1


def test_emphasis_is_still_found():
    assert markdown("**2*3*4** is *not* (*this*)").strip() == (
        "<p><strong>2*3*4</strong> is <em>not</em> (<em>this</em>)</p>"
    )


def test_a_comment_keeps_its_lines_and_their_first_signs():
    lines = ["- 1 for the sign", "+ 1 for the plot", "> 5 is high", "# of rows?", "---", "[1]: x"]
    html = comment("\r\n".join(lines))
    assert words(html).splitlines() == lines
    assert html.count("<br") == len(lines) - 1


def test_only_trusted_text_keeps_its_html():
    assert "kbd" in Tags(trusted_markdown("<kbd>Tab</kbd>")).names
    assert words(markdown("<kbd>Tab</kbd>")) == "<kbd>Tab</kbd>"
