"""Votes and drag figures in a plain page, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

import course_lib as cl
from course_lib.teaching.display import notices
from course_lib.teaching.display.vote import show_vote
from course_lib.teaching.votes import Choice, Guess
from tests.browser import chromium

X = np.array([3.0, 1, 2, 4, 5, 6, 7, 9])
Y = np.array([2.0, 1, 4, 3, 6, 4, 7, 5])


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page_of(browser):
    page = browser.new_page(has_touch=True)

    def opened():
        after = "<p>The answer</p><h2>Next</h2><p>More</p>"
        html = "".join(bundle["text/html"] for bundle in shown)
        page.set_content(f"<article><div>{html}</div>{after}</article>")
        return page

    with notices.collected() as shown:
        yield opened
    page.close()


def test_a_choice_hides_its_section_until_it_is_confirmed(page_of):
    show_vote(Choice("c", "Which?", ["a", 'x < "y"'], 'x < "y"', "Because."), 3)
    page = page_of()
    page.get_by_role("button", name="Check").click()
    page.get_by_role("radio").first.press("ArrowDown")
    expect(page.get_by_text("The answer")).to_be_hidden()
    expect(page.get_by_text("More")).to_be_visible()
    assert "Because" not in page.inner_text("body")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text('You predicted it.The result: x < "y".')
    expect(page.get_by_text("The answer")).to_be_visible()


@pytest.mark.parametrize(
    ("answer", "verdict"), [("-1", "too low"), ("9", "close"), ("10", "too high"), ("", "skipped")]
)
def test_a_remembered_number_is_compared_with_the_result(page_of, answer, verdict):
    show_vote(Guess("g", "How many?", 8, (7, 9), "Because."), 3)
    page = page_of()
    page.locator("[data-vote='03-g']").evaluate("(form, to) => form.dataset.answer = to", answer)
    expect(page.get_by_role("status")).to_contain_text(verdict)
    expect(page.get_by_text("The answer")).to_be_visible()


@pytest.mark.parametrize("by", ["mouse", "touch", "keyboard"])
def test_a_dragged_point_gives_the_numbers_of_a_real_refit(page_of, by):
    cl.drag({"Curve": cl.Polynomial(2)}, X, Y, "A curve.", row=2, ylim=(0, 9.9))
    page = page_of()
    ring, row = page.get_by_role("slider"), 0
    box = page.locator(".grip circle").nth(row).bounding_box()
    across, down = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if by == "mouse":
        page.mouse.move(across, down)
        page.mouse.down()
        page.mouse.move(across, down - 80)
        page.mouse.up()
    elif by == "touch":
        screen = page.context.new_cdp_session(page)
        for kind, heights in [("Start", [down]), ("Move", [down - 80]), ("End", [])]:
            touch = {
                "type": f"touch{kind}",
                "touchPoints": [{"x": across, "y": y} for y in heights],
            }
            screen.send("Input.dispatchTouchEvent", touch)
    else:
        ring.press("ArrowRight")
        ring.press("PageUp")
    y = Y.copy()
    y[row] = float(ring.get_attribute("aria-valuenow"))
    assert y[row] > Y[row] + 1

    fitted = np.polyval(np.polyfit(X, y, 2), X)
    expected = {
        "rss": np.sum((y - fitted) ** 2),
        "residual": y[row] - fitted[row],
        "pull": (fitted[row] - np.polyval(np.polyfit(X, Y, 2), X[row])) / (y[row] - Y[row]),
        "left_out": y[row] - np.polyval(np.polyfit(X[1:], y[1:], 2), X[row]),
    }
    for name, value in expected.items():
        shown = page.inner_text(f"[data-readout={name}]").replace("−", "-")
        assert float(shown) == pytest.approx(value, abs=0.0051)
    page.get_by_role("button").click()
    assert float(ring.get_attribute("aria-valuenow")) == Y[2]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (cl.Polynomial(7), "follows a row exactly"),
        (cl.RegressionTree(max_depth=1), "plain least-squares"),
    ],
)
def test_a_model_that_the_page_would_get_wrong_is_refused(model, message):
    with pytest.raises(ValueError, match=message):
        cl.drag({"Fit": model}, X, Y, "A fit.")
