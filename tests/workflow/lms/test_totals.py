import pytest

from course_lib.workflow.gradebook.results import SubmissionStatus
from course_lib.workflow.lms.export import write_export
from course_lib.workflow.lms.filing import import_download
from course_lib.workflow.lms.grade_file import Wanted, read_grade_file
from course_lib.workflow.lms.totals import write_totals_of
from tests.workflow.lms.courses import notebook, results
from tests.workflow.lms.synthetic import Person, canvas_zip, moodle_worksheet, moodle_zip, read_csv

WORK = {"x.ipynb": notebook()}
ONLY, TWIN, OTHER_TWIN = Person(1, WORK, "Only"), Person(2, WORK, "Twin"), Person(3, WORK, "Twin")


@pytest.fixture
def moodle(course, tmp_path):
    def moodle(number, senders, points, export=True, blind=False):
        name = f"ps{number}"
        path = moodle_zip(tmp_path / "d.zip", senders, assignment_number=number, blind=blind)
        import_download(course, name, path)
        graded = results(course, points, name)
        if export:
            everyone = [ONLY, TWIN, OTHER_TWIN]
            path = moodle_worksheet(tmp_path / "g.csv", everyone, assignment_number=number)
            write_export(course, graded, tmp_path / "o.csv", read_grade_file(path, Wanted(name)))
        return graded

    return moodle


def totals(course, *term):
    write_totals_of(course, list(term), course.root / "totals.csv")
    return [(row["ps1"], row["ps2"], row["total"]) for row in read_csv(course.root / "totals.csv")]


def test_unfinished_work_leaves_the_total_blank_and_missing_work_adds_nothing(course, tmp_path):
    everyone = [Person(n, WORK) for n in range(4)]
    import_download(course, "ps1", canvas_zip(tmp_path / "d.zip", everyone))
    import_download(course, "ps2", canvas_zip(tmp_path / "d.zip", everyone[:3]))
    term = (
        results(course, [1, 2, 3, 4]),
        results(course, [5.5, None, SubmissionStatus.TRUNCATED], "ps2"),
    )
    assert totals(course, *term) == [
        ("1", "5.5", "6.5"),
        ("2", "", ""),
        ("3", "", ""),
        ("4", "", "4"),
    ]


def test_a_worksheet_keeps_a_unique_name_and_parts_namesakes(course, moodle):
    term = moodle(1, [ONLY, TWIN], [1, 2]), moodle(2, [ONLY, OTHER_TWIN], [3, 4])
    assert course.students("ps2") == ["only_10001", "twin_20003"]
    assert totals(course, *term) == [("1", "3", "4"), ("2", "", "2"), ("", "4", "4")]


@pytest.mark.parametrize("blind", [False, True])
def test_worksheets_join_each_namesakes_work(course, moodle, blind):
    twins = [TWIN, OTHER_TWIN]
    term = moodle(1, twins, [1, 2], blind=blind), moodle(2, twins, [3, 5], blind=blind)
    assert totals(course, *term) == [("1", "3", "4"), ("2", "5", "7")]


def test_without_worksheets_there_is_no_total_rather_than_a_wrong_one(course, moodle):
    term = moodle(1, [ONLY, TWIN], [1, 2], export=False), moodle(2, [TWIN], [4], export=False)
    assert totals(course, *term) == [("1", "", "1"), ("2", "", ""), ("", "4", "")]
