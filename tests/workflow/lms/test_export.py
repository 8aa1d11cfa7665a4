import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib.workflow.errors import CourseError
from course_lib.workflow.gradebook.results import SubmissionStatus
from course_lib.workflow.lms.export import write_export
from course_lib.workflow.lms.filing import import_download
from course_lib.workflow.lms.grade_file import Wanted, read_grade_file
from tests.workflow.lms.courses import notebook, results
from tests.workflow.lms.synthetic import (
    Person,
    canvas_gradebook,
    canvas_zip,
    moodle_worksheet,
    moodle_zip,
    read_csv,
    write_zip,
)

WORK = {"ps1.ipynb": notebook()}


def people(number):
    return [Person(n, WORK) for n in range(1, number + 1)]


@pytest.fixture
def run(course, tmp_path):
    def run(download, gradebook, points, **wanted):
        import_download(course, "ps1", download)
        file = gradebook and read_grade_file(gradebook, Wanted("ps1", ["ps2"], **wanted))
        return write_export(course, results(course, points), tmp_path / "out.csv", file)

    return run


def column(path, title, separator=","):
    return [row[title] for row in read_csv(path, separator)]


def feedback(tmp_path):
    with zipfile.ZipFile(tmp_path / "out-feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_only_final_scores_are_filled_in_and_everyone_else_is_listed(run, tmp_path):
    sent = people(8)
    sent[4].grade, sent[5].grade, sent[3].grade = "EX", "12.00", "7.00"
    listed = [*sent[:7], Person(9)]
    gradebook = canvas_gradebook(tmp_path / "g.csv", listed, "PS 1", out_of=20)
    done = run(
        canvas_zip(tmp_path / "d.zip", sent),
        gradebook,
        [5, 0, None, SubmissionStatus.TRUNCATED, 8, 8, 9, 8],
    )
    filled = column(tmp_path / "out.csv", "PS 1 (812)")
    assert filled == ["Manual Posting", "20.00", "12.5", "0", "", "7.00", "EX", "20", "22.5", ""]
    assert {heading.split()[0]: names for heading, names in done.exceptions.items()} == {
        "No": ["synthetic004_70004 (truncated)"],
        "Excused": ["synthetic005_70005"],
        "Had": ["synthetic006_70006 (12.00 to 20)"],
        "Submitted,": ["synthetic008_70008 (no row has their id)"],
        "In": ["Synthetic-009, Student (line 11)"],
    }
    assert "1 student whose written answers are not marked yet" in done.advice
    assert "synthetic003_70003.\nMark them with `course mark ps1`" in done.advice
    questions = read_csv(tmp_path / "out-questions.csv")
    assert [(row["status"], row["score"], row["only"]) for row in questions[:4]] == [
        ("graded", "5", "5"),
        ("graded", "0", "0"),
        ("awaiting_marking", "", ""),
        ("truncated", "", ""),
    ]


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), (",", ","), (";", ".")])
@pytest.mark.parametrize("language", ["canvas", "en", "de", "ja"])
def test_grades_take_the_files_own_spelling(run, tmp_path, language, separator, decimal):
    style = {"out_of": 10, "separator": separator, "decimal": decimal}
    if language == "canvas":
        download = canvas_zip(tmp_path / "d.zip", people(2))
        gradebook = canvas_gradebook(tmp_path / "g.csv", people(2), "ps1", **style)
    else:
        download = moodle_zip(tmp_path / "d.zip", people(2))
        gradebook = moodle_worksheet(tmp_path / "g.csv", people(2), language=language, **style)
    run(download, gradebook, [1, 8 / 3])
    before, after = read_csv(gradebook, separator), read_csv(tmp_path / "out.csv", separator)
    title = {"canvas": "ps1 (812)", "en": "Grade", "de": "Bewertung", "ja": "評点"}[language]
    before[-2][title], before[-1][title] = f"1{decimal}25", f"3{decimal}33"
    assert after == before


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    names=st.lists(st.text(' a,;"\n\ré='), min_size=1, max_size=4),
    separator=st.sampled_from(",;"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_no_other_byte_changes(tmp_path_factory, names, separator, line_end, encoding):
    def file(grade):
        text = io.StringIO(newline="")
        writer = csv.writer(
            text, delimiter=separator, lineterminator=line_end, quoting=csv.QUOTE_ALL
        )
        writer.writerow(["Student", "ID", "Section", "ps1 (1)", "Notes"])
        writer.writerows([["    Points Possible", "", "", "8", ""], []])
        writer.writerows([name, n, name, grade, name] for n, name in enumerate(names))
        return text.getvalue().encode(encoding)

    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(file(""))
    read = read_grade_file(path, Wanted("ps1"))
    assert read.filled(dict.fromkeys(read.rows, 7)) == file("7")


def test_moodle_namesakes_get_their_own_grades_up_to_the_maximum(run, tmp_path):
    twins = [Person(1, WORK, "Synthé Tic"), Person(2, WORK, "Synthé Tic")]
    worksheet = moodle_worksheet(tmp_path / "g.csv", twins[::-1])
    run(moodle_zip(tmp_path / "d.zip", twins), worksheet, [2, 9])
    assert column(tmp_path / "out.csv", "Grade") == ["100", "25"]


@pytest.mark.parametrize("blind_worksheet", [False, True])
def test_blind_marking(run, tmp_path, blind_worksheet):
    worksheet = moodle_worksheet(tmp_path / "g.csv", people(2), blind=blind_worksheet)
    run(moodle_zip(tmp_path / "d.zip", people(2), blind=True), worksheet, [2, 4])
    assert column(tmp_path / "out.csv", "Grade") == ["25", "50"]


@pytest.mark.parametrize(
    "other", [{"people": people(2), "assignment_number": 2}, {"people": [Person(1, name="Else")]}]
)
def test_another_assignments_worksheet_is_refused(run, tmp_path, other):
    worksheet = moodle_worksheet(tmp_path / "g.csv", **other)
    with pytest.raises(CourseError, match="No row of the grade file matches"):
        run(moodle_zip(tmp_path / "d.zip", people(2)), worksheet, [2, 4])
    assert not list(tmp_path.glob("out*"))


def test_plain_students_match_an_identifier_exactly_or_not_at_all(run, tmp_path):
    names = ["000001", "70003", "Synthetic-002", "Synthetic-003", "Synthetic-004, Student"]
    download = write_zip(tmp_path / "d.zip", {f"{name}.ipynb": b"" for name in names})
    done = run(download, canvas_gradebook(tmp_path / "g.csv", people(4), "ps1"), [2, 8, 4, 8, 8])
    assert column(tmp_path / "out.csv", "ps1 (812)")[2:] == ["25", "50", "", ""]
    assert len(done.exceptions["Submitted, but matched to no row"]) == 3


def test_canvas_feedback_names_lead_with_the_user_and_the_notebooks_id(run, tmp_path):
    sent = [Person(1, {"a.csv": b"", **WORK}, "007"), Person(2, WORK, late=True)]
    run(canvas_zip(tmp_path / "d.zip", sent), None, [1, SubmissionStatus.EMPTY_FILE])
    numbers = {
        tuple(token for token in name.split("_") if token.isdigit())[:2]: page
        for name, page in feedback(tmp_path).items()
    }
    assert numbers == {
        ("70001", "5000011"): "For 007_70001",
        ("70002", "5000020"): "For synthetic002_70002",
    }


@pytest.mark.parametrize("layout", ["folders", "old folders", "flat"])
def test_moodle_feedback_names_are_the_downloads(run, tmp_path, layout):
    download = moodle_zip(tmp_path / "d.zip", [Person(1, WORK, "Synthé Tic")], layout=layout)
    run(download, None, [1])
    with zipfile.ZipFile(download) as archive:
        name = archive.namelist()[0].replace("ps1.ipynb", "feedback.html")
    assert feedback(tmp_path) == {name: "For synthe-tic_10001"}


def test_a_students_name_never_becomes_a_formula(run, tmp_path):
    run(write_zip(tmp_path / "d.zip", {"=1+1.ipynb": b"", "@a.ipynb": b""}), None, [1, 2])
    assert column(tmp_path / "out.csv", "student_id") == ["'=1+1", "'@a"]


def read(tmp_path, text, assignment="a1_fit", **wanted):
    path = tmp_path / "g.csv"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return read_grade_file(path, Wanted(assignment, ["a2_trees"], **wanted))


def canvas(titles, maximum="10", grade=""):
    extra = "," * (titles.count(","))
    return (
        f"Student,ID,Section,{titles}\nPoints Possible,,,{maximum}{extra}\nS,1,G,{grade}{extra}\n"
    )


@pytest.mark.parametrize(
    ("titles", "wanted", "chosen"),
    [
        ("A1: Fit (1),A1 again (2)", None, "A1: Fit (1)"),
        ("A10 (1),Homework A1 (2)", None, "Homework A1 (2)"),
        ("Homework (1),Final Score", None, "Homework (1)"),
        ("One (1),Two (2)", "two", "Two (2)"),
        ("Same (1),Same (2)", "Same (2)", "Same (2)"),
    ],
)
def test_the_canvas_column_is_found(tmp_path, titles, wanted, chosen):
    assert read(tmp_path, canvas(titles), column=wanted).title == chosen


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (canvas("One (1),Two (2)"), r"--column, from: 'One \(1\)', 'Two \(2\)'"),
        (canvas("A1 (1),A1 again (2)"), "--column"),
        (canvas("A2 (1)"), "--column"),
        (canvas("Quiz (1)", grade="3"), "--column"),
        (canvas("Final Score"), "Publish"),
        (canvas("a1 (1)", maximum="0"), "--out-of"),
        (canvas("a1 (1)", maximum="1.000"), "--out-of"),
        (canvas("a1 (1)") + "Last, First,2,G,5\n", "Line 4 has 5 cells"),
        (canvas("a1 (1)") + "S,2\n", "Line 4 has 2 cells"),
        (canvas("é (1)").encode("cp1252"), "CSV UTF-8"),
        (b"PK\x03\x04", "workbook"),
        ("", "neither"),
        ("Participant 1,x,7,10\nParticipant 2,x,8,10\n", "neither"),
        ("name,mark\nsynthetic,1\n", "neither"),
        ("Identifier,Grade,Scale\nParticipant 1,,Pass\n", "scale"),
        ("Identifier,Grade,Maximum Grade\nParticipant 1,,5\nParticipant 2,,6\n", "disagree"),
        ("Id,Stan,Ocena,Skala\nUczestnik 1,x,,Tak\n", "--column, from: 'Id', 'Stan', 'Ocena'"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_way_out(tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        read(tmp_path, text)


def test_the_maximum(tmp_path):
    assert read(tmp_path, canvas("a1 (1)", maximum="0"), out_of=4).maximum == 4
    assert read(tmp_path, "Student,ID,Section,a1 (1)\nS,1,G,3\n").maximum is None
    assert read(tmp_path, "Nom;ID;Groupe;a1 (1)\nPoints possibles;;;7,50\nS;1;G;\n").maximum == 7.5
