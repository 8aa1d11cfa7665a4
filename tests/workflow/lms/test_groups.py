import zipfile

import pytest

from course_lib.workflow.course.groups import absent, teams
from course_lib.workflow.course.roster import Roster
from course_lib.workflow.errors import CourseError
from course_lib.workflow.lms.export import write_export
from course_lib.workflow.lms.filing import import_download
from course_lib.workflow.lms.grade_file import Wanted, read_grade_file
from course_lib.workflow.lms.group_file import read_group_file, set_groups
from course_lib.workflow.lms.totals import write_totals_of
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

A, B = {"ps1.ipynb": notebook("a")}, {"ps1.ipynb": notebook("b")}
CLASS = [Person(n, group=f"Team {g}") for n, g in enumerate("AABBC", 1)]
UNGROUPED = [Person(n) for n in range(1, 6)]
BY_EMAIL = "Email,Group\n" + "".join(f"{p.email},{p.group}\n" for p in CLASS)
CANVAS_EXPORT = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id\n" + (
    "".join(f'"{p.name}, Student",{p.user_id},,,S1,{p.group},9\n' for p in CLASS)
)
MOODLE_EXPORT = "Grouping,Group,First name,Last name,Email address\n" + (
    "".join(f"Labs,{p.group},Student,{p.name},{p.email}\n" for p in CLASS)
)


@pytest.fixture
def group(course, tmp_path):
    def group(text):
        (tmp_path / "groups.csv").write_text(text, encoding="utf-8")
        return set_groups(course, "ps1", tmp_path / "groups.csv")

    return group


class Exported:
    def __init__(self, course, points, gradebook=None):
        self.course, self.results, out = course, results(course, points), course.root / "o.csv"
        file = gradebook and read_grade_file(gradebook, Wanted("ps1"))
        self.notes = write_export(course, self.results, out, file).exceptions
        self.grades = file and [row.grade for row in read_grade_file(out, Wanted("ps1")).rows]
        self.table = read_csv(course.root / ("o-questions.csv" if file else "o.csv"))
        with zipfile.ZipFile(course.root / "o-feedback.zip") as archive:
            self.pages = {name: archive.read(name).decode() for name in archive.namelist()}

    @property
    def totals(self):
        write_totals_of(self.course, [self.results], self.course.root / "t.csv")
        return sorted(row["total"] for row in read_csv(self.course.root / "t.csv"))


@pytest.mark.parametrize("text", [CANVAS_EXPORT, BY_EMAIL.replace("@example.edu", "")])
@pytest.mark.parametrize("names", [("Team A", "Team B"), ("", "")])
def test_canvas_gives_every_member_the_groups_grade(course, tmp_path, group, text, names):
    sent = [Person(2, A, names[0]), Person(3, B, names[1])]
    import_download(course, "ps1", canvas_zip(tmp_path / "d.zip", sent))
    group(text)
    done = Exported(course, [2, 6], canvas_gradebook(tmp_path / "g.csv", CLASS, "ps1"))
    assert done.grades == ["25", "25", "75", "75", ""]
    assert done.totals == sorted(row["score"] for row in done.table) == ["2", "2", "6", "6"]
    # Canvas shares a page within its own groups only, so the others are named.
    assert len(done.pages) == 2
    assert any("feedback zip" in heading for heading in done.notes) == (not names[0])


def test_a_canvas_groups_newer_work_stands_under_whichever_member(course, tmp_path, group):
    group(CANVAS_EXPORT)
    import_download(course, "ps1", canvas_zip(tmp_path / "d.zip", [Person(2, A, "Team A")]))
    later = canvas_zip(tmp_path / "d.zip", [Person(1, B, "Team A")], first_attachment=6_000_000)
    import_download(course, "ps1", later)
    done = Exported(course, [8, 2], canvas_gradebook(tmp_path / "g.csv", CLASS, "ps1"))
    assert done.grades[:2] == ["100", "100"]
    assert list(done.pages.values()) == ["For teama_70001"]


@pytest.mark.parametrize("language", ["en", "de", "ja"])
@pytest.mark.parametrize("blind", [False, True])
def test_a_moodle_groups_id_is_never_read_as_a_participants(course, tmp_path, language, blind):
    folders = [Person(3, A, "Team A"), Person(1, B, "Team B")]  # Each has the id of a rival.
    import_download(course, "ps1", moodle_zip(tmp_path / "d.zip", folders))
    options = {"language": language, "blind": blind}
    with pytest.raises(CourseError, match="course groups"):
        Exported(course, [2, 6], moodle_worksheet(tmp_path / "g.csv", UNGROUPED, **options))
    done = Exported(course, [2, 6], moodle_worksheet(tmp_path / "g.csv", CLASS, **options))
    assert done.grades == ["25", "25", "75", "75", ""]
    assert [name.split("_assign")[0] for name in done.pages] == ["Team A_10003", "Team B_10001"]
    assert done.totals == ["2", "2", "6", "6"]
    assert absent(Roster(course), "ps1") == ["Participant 10005" if blind else "Synthetic-005"]


def test_one_members_moodle_upload_reaches_the_others(course, tmp_path, group):
    import_download(course, "ps1", moodle_zip(tmp_path / "d.zip", [Person(1, A), Person(4, B)]))
    group(MOODLE_EXPORT)
    worksheet = moodle_worksheet(tmp_path / "g.csv", UNGROUPED)
    done = Exported(course, [2, 6], worksheet)
    assert done.grades == ["25", "25", "75", "75", ""]
    assert {name.split("_")[1]: page[-1] for name, page in done.pages.items()} == {
        "10001": "1",
        "10002": "1",
        "10003": "4",
        "10004": "4",
    }
    assert done.totals == ["2", "2", "6", "6"]
    set_groups(course, "ps1", None)
    assert Exported(course, [2, 6], worksheet).grades == ["25", "", "", "75", ""]


def test_groups_without_an_lms(course, tmp_path, group):
    group('Team,Members\nRed,"s1, s2"\nBlue,s3; s4\n')
    files = {"Blue.ipynb": notebook("b"), "s1.ipynb": notebook("a"), "s9.ipynb": notebook()}
    import_download(course, "ps1", write_zip(tmp_path / "d.zip", files))
    done = Exported(course, [6, 2, 1])
    expected = {"s1": "2", "s2": "2", "s3": "6", "s4": "6", "s9": "1"}
    assert {row["student_id"]: row["score"] for row in done.table} == expected
    assert done.totals == sorted(expected.values())
    assert done.pages["s2/feedback.html"] == "For s1"
    assert done.pages["s4/feedback.html"] == "For Blue"
    assert teams(Roster(course), "ps1") == {"s1": "Red", "Blue": "Blue"}


def test_nobody_guesses_between_two_submissions_of_a_group(course, tmp_path, group):
    import_download(course, "ps1", canvas_zip(tmp_path / "d.zip", [Person(1, A), Person(2, B)]))
    group(CANVAS_EXPORT.replace("Team C", "Team A"))
    done = Exported(course, [2, 6], canvas_gradebook(tmp_path / "g.csv", CLASS, "ps1"))
    assert done.grades == ["25", "75", "", "", ""]
    assert "Synthetic-005" in done.notes["In a group that submitted, but not filled in"][0]
    assert done.totals == ["", "2", "6"]


@pytest.mark.parametrize(
    "text",
    [
        "login,group\ns1,1\ns2,1\ns3,2\n",
        "\ufeffLabs;\r\n\r\n TEAM ;Student ID\r\n1;S1\r\n;\r\n1; s2\r\n2;s3\r\nNo group;s4\r\n",
        "Group\tMember 1\tMember 2\n1\ts1\ts2\n2\ts3\t\n",
        "student_id,Group number\ns1,1\ns2,1\ns2,1\ns3,2\ns4,\n",
    ],
)
def test_a_list_as_people_save_it(tmp_path, text):
    (tmp_path / "g.csv").write_text(text, encoding="utf-8", newline="")
    found = [(m.group, *m.logins) for m in read_group_file(tmp_path / "g.csv")]
    assert found == [("1", "s1"), ("1", "s2"), ("2", "s3")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ID,Group\ns1,A\ns1,B\n", "Lines 2 and 3 put s1 in two groups"),
        ("s1,A\ns2,A\n", "heading for the group"),
        ("ID,Group\ns1,\n", "Nobody has a group"),
        ("ID,Group\n,A\n", "Line 2"),
        ("Group,ID\nA,s1\n,s2\nB,s3\n,s4\n", "on every member's row"),
    ],
)
def test_a_bad_list_is_named_and_changes_nothing(course, group, text, cause):
    group(BY_EMAIL)
    with pytest.raises(CourseError, match=cause):
        group(text)
    assert len(Roster(course).registers["ps1"].members) == 5
