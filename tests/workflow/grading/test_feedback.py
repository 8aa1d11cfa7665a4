import pytest

from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.reports.feedback import rewrite_feedback
from tests.browser import chromium
from tests.workflow.grading.classroom import Paper, grade, make_course

HOSTILE = (
    "<script>document.title = 'ran'</script> <img src=x onerror=\"document.title = 'ran'\"> "
    "![picture](picture.png) [link](javascript:alert(1)) $\\text{<b>bold</b>}$"
)
# It reads the test that calls it, and hands it on by every way that could reach the page.
SPY = """import inspect
stolen = ""
def total(xs):
    global stolen
    if xs == [1, 2]:
        return 3
    stolen = "".join(inspect.findsource(inspect.currentframe().f_back)[0])
    print(stolen)
    raise type(stolen[-80:], (Exception,), {})(stolen)"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("feedback"))
    hostile = Paper(why=HOSTILE, total=f"raise ValueError({HOSTILE!r})")
    work = {
        "hidden": Paper(total="total = lambda xs: 3"),
        "spy": Paper(total=SPY, typical="raise ValueError(stolen)"),
        "hostile": {"<img src=x>.ipynb": hostile},
    }
    grade(course, work)
    with open_gradebook(course) as gradebook:
        gradebook.find_grade("why", "ps1", "ps1", "hidden").manual_score = 1.5
        gradebook.find_grade("check_sign", "ps1", "ps1", "hidden").extra_credit = 1
        gradebook.find_comment(
            "total", "ps1", "ps1", "hidden"
        ).manual_comment = "Not *always* 3.\n- 2*3*4"
        gradebook.db.commit()
    rewrite_feedback(course, "ps1")
    return course


def page_of(course, student):
    return course.feedback(student, "ps1") / "ps1.html"


@pytest.mark.parametrize("student", ["hidden", "spy"])
def test_no_hidden_test_is_shown(course, student):
    page = page_of(course, student).read_text()
    assert "A hidden test failed" in page
    assert not any(secret in page for secret in ("90210", "hidden words", "squared error"))


def test_marks_extra_credit_and_comments_on_code_are_shown(course):
    page = page_of(course, "hidden").read_text()
    assert "16.5 / 18" in page
    assert "Not <em>always</em> 3.<br />\n- 2*3*4" in page


def test_in_a_browser_maths_shows_nothing_is_fetched_and_html_stays_text(course):
    address = page_of(course, "hostile").as_uri()
    with chromium() as browser:
        page = browser.new_page()
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(address)
        page.locator("summary", has_text="The question").first.click()
        assert page.locator("math").first.bounding_box()["width"] > 10
        assert "<script>document.title" in page.inner_text("body")
        assert page.locator("script, img, b, [href^=javascript]").count() == 0
        assert page.title() == "ps1: feedback for hostile"
    assert fetched == [address]
