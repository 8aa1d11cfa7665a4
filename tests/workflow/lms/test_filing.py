import shutil
import unicodedata

import pytest

from course_lib.workflow.course.roster import Roster
from course_lib.workflow.errors import CourseError
from course_lib.workflow.lms import archive, filing
from course_lib.workflow.lms.filing import import_download
from tests.workflow.lms.courses import filed, notebook
from tests.workflow.lms.synthetic import (
    Person,
    canvas_files,
    canvas_zip,
    moodle_zip,
    write_zip,
    zipped,
)

A, B, C = notebook("a"), notebook("b"), notebook("c")
TWO = [Person(1, {"ps1.ipynb": A}), Person(2, {"ps1.ipynb": B})]


@pytest.fixture
def send(course, tmp_path):
    def send(files, assignment="ps1"):
        return " ".join(import_download(course, assignment, write_zip(tmp_path / "d.zip", files)))

    return send


def test_canvas_names_in_all_their_forms(course, send):
    notes = send(
        {
            "synthetica_11_901_ps1-1.ipynb": A,
            "synthetica_11_902_01_data.csv": b"1",
            "synthétiqueb_LATE_12_903_2_3_ps1.ipynb": B,
            "syntheticc_13_text.html": b"<p>",
            "_14_904_ps1.ipynb": C,
            "__MACOSX/._synthetica_11_901_ps1-1.ipynb": b"",
            ".DS_Store": b"",
        }
    )
    assert filed(course) == {
        "synthetica_11": {"ps1-1.ipynb": A, "01_data.csv": b"1"},
        "synthetiqueb_12": {"2_3_ps1.ipynb": B},
        "syntheticc_13": {"text.html": b"<p>"},
        "anonymous-ps1_14": {"ps1.ipynb": C},
    }
    assert "1 as late; no points are taken off: synthetiqueb_12." in notes


@pytest.mark.parametrize("layout", ["folders", "old folders", "flat"])
@pytest.mark.parametrize("blind", [False, True])
def test_moodle_namesakes_stay_apart(course, tmp_path, layout, blind):
    people = [Person(1, {"ps1.ipynb": A}, "Synthé Tic"), Person(2, {"ps1.ipynb": B}, "Synthé Tic")]
    path = moodle_zip(tmp_path / "d.zip", people, layout=layout, blind=blind)
    import_download(course, "ps1", path)
    name = "anonymous-ps1" if blind else "synthe-tic"
    assert filed(course) == {f"{name}_10001": {"ps1.ipynb": A}, f"{name}_10002": {"ps1.ipynb": B}}


@pytest.mark.parametrize(
    "files",
    [
        {"s1.ipynb": A, "s2.ipynb": B},
        {"s1_ps1.ipynb": A, "PS1-s2.ipynb": B},
        {"class/s1.ipynb": A, "class/s2.ipynb": B, "readme.txt": b""},
        {"s1/ps1.ipynb": A, "s2/ps1 (1).ipynb": B, "s2/.ipynb_checkpoints/ps1.ipynb": C},
        {"s1\\ps1.ipynb": A, "s2\\work\\ps1.ipynb": B},
        {"s1.zip": zipped({"ps1/ps1.ipynb": A}), "s2.ipynb": B},
        {"s1/ps1/ps1.ipynb": A, "s2/ps1/ps1.ipynb": B, "s2/ps2/ps2.ipynb": C, "s3/old/x.ipynb": C},
        {"c/submitted/s1/ps1/ps1.ipynb": A, "c/submitted/s2/ps1/x.ipynb": B, "c/source/ps1/x": C},
        {"all.zip": zipped({"s1.ipynb": A, "s2.ipynb": B})},
    ],
)
def test_plain_layouts(course, send, files):
    send(files)
    assert {who: list(sent.values()) for who, sent in filed(course).items()} == {
        "s1": [A],
        "s2": [B],
    }


@pytest.mark.parametrize(
    "files",
    [{"s1/ps1.ipynb": A}, {"s1/ps1/ps1.ipynb": A}, {"s1.zip": zipped({"ps1.ipynb": A})}],
)
def test_a_lone_student_is_not_taken_for_a_wrapper(course, send, files):
    send(files)
    assert filed(course) == {"s1": {"ps1.ipynb": A}}


@pytest.mark.parametrize(
    "names",
    [
        ("hw_1_2_s1.ipynb", "hw_1_2_s2.ipynb"),
        ("s1_2027_11_hw.ipynb", "s2_2027_12_hw.ipynb"),
        ("s1/hw_1_2_x.ipynb", "s2/hw_1_2_x.ipynb"),
        ("S1.ipynb", "s1.ipynb"),
        ("s?.ipynb", "s*.ipynb"),
        ("s1.ipynb", "s1_ps1.ipynb"),
        ("class/ps1.ipynb", "class/ps1 (1).ipynb"),
    ],
)
def test_lookalike_names_are_never_merged(course, send, names):
    for _ in range(2):
        send(dict(zip(names, (A, B), strict=True)))
        assert sorted(list(sent.values()) for sent in filed(course).values()) == [[A], [B]]


def test_folders_of_several_students_are_refused(course, send):
    with pytest.raises(CourseError, match="mon, tue each seem to hold several students"):
        send({"mon/s1.ipynb": A, "mon/s2.ipynb": B, "tue/s3/ps1.ipynb": A, "tue/s4/ps1.ipynb": B})
    assert filed(course) == {}


def test_a_download_unpacked_wrapped_or_rezipped_is_the_same(course, send, tmp_path):
    send(canvas_files(TWO))
    expected = filed(course)
    shutil.unpack_archive(tmp_path / "d.zip", tmp_path / "unpacked")
    (tmp_path / "unpacked" / "s_9_9_link.ipynb").symlink_to(course.source("ps1") / "ps1.ipynb")
    assert "links are not followed" in import_download(course, "ps1", tmp_path / "unpacked")[-1]
    assert "2 as before" in send({"x/submissions.zip": zipped(canvas_files(TWO))})
    assert "2 as before" in send({f"x/{name}": c for name, c in canvas_files(TWO).items()})
    assert filed(course) == expected


def test_accents_however_they_are_stored(course, send, tmp_path):
    send({unicodedata.normalize("NFD", "synthé.ipynb"): A})
    unflagged = zipped({"synthXX.ipynb": B}).replace(b"XX", "é".encode())
    (tmp_path / "d.zip").write_bytes(unflagged)
    import_download(course, "ps2", tmp_path / "d.zip")
    assert course.students("ps1") == course.students("ps2") == ["synthé"]


def test_a_students_zip_is_opened_and_loses_nothing(course, send):
    inner = zipped({"w/ps1.ipynb": B, "w/data/x.csv": b"1", "w/timestamp.txt": b"2001"})
    send(canvas_files([Person(1, {"ps1.ipynb": A, "w.zip": zipped({"again.zip": inner})})]))
    assert filed(course)["synthetic001_70001"] == {
        "ps1.ipynb": A,
        "ps1 (1).ipynb": B,
        "data/x.csv": b"1",
        "timestamp-as-sent.txt": b"2001",
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"ps1.ipynb": A})[:-30], "damaged"),
        (zipped({"../ps1.ipynb": A}), "leaves its folder"),
        (zipped({str(n): b"" for n in range(2001)}), "2,000 files"),
        (zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"x": A})})})}), "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_students_bad_zip_does_not_stop_the_class(course, send, content, cause):
    notes = send(canvas_files([*TWO, Person(3, {"w.zip": content})]))
    assert cause in notes
    assert len(filed(course)) == 3
    assert [name[-4:] for name in filed(course)["synthetic003_70003"]] == [".zip"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (zipped({"s1.ipynb": A})[:-10], "damaged"),
        (zipped({"s1.ipynb": A, "s2.ipynb": B}).replace(b"s2.ipynb", b"s3.ipynb", 1), "damaged"),
        (zipped({"s1.ipynb": A, "../s2.ipynb": B}), "leaves its folder"),
        (zipped({"/s2.ipynb": B}), "leaves its folder"),
        (zipped({"C:\\s2.ipynb": B}), "leaves its folder"),
        (zipped({"a/" * 40 + "s.ipynb": B}), "limit of 30 folders"),
        (zipped({"s1.ipynb": bytes(1_000_001)}), "limit of 1 MB"),
        (zipped({"notes.txt": b""}), "no student's work"),
        (zipped({}), "no student's work"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_download_changes_nothing(course, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(archive, "DOWNLOAD_LIMIT", archive.SizeLimit(files=10, megabytes=1))
    (tmp_path / "d.zip").write_bytes(content)
    with pytest.raises(CourseError, match=cause):
        import_download(course, "ps1", tmp_path / "d.zip")
    assert filed(course) == {}
    assert not list(course.root.glob("records/*/*"))


def test_a_resubmission_keeps_the_earlier_files(course, send):
    send(canvas_files(TWO))
    assert "1 changed" in send(
        canvas_files([Person(1, {"ps1-1.ipynb": C})], first_attachment=9_000_000)
    )
    assert filed(course) == {
        "synthetic001_70001": {"ps1-1.ipynb": C},
        "synthetic002_70002": {"ps1.ipynb": B},
    }
    assert (course.records("ps1") / "earlier/synthetic001_70001/1/ps1.ipynb").read_bytes() == A


def test_the_same_download_again_keeps_the_instructors_repair(course, send):
    send(canvas_files(TWO))
    (course.submitted("synthetic001_70001", "ps1") / "ps1.ipynb").write_bytes(C)
    send(canvas_files(TWO))
    assert filed(course)["synthetic001_70001"] == {"ps1.ipynb": C}


def test_emailed_work_joins_its_student_and_outlasts_the_old_download(course, send, tmp_path):
    send(canvas_files(TWO))
    (emailed := tmp_path / "synthetic001_70001.ipynb").write_bytes(C)
    import_download(course, "ps1", emailed)
    send(canvas_files(TWO))
    assert filed(course)["synthetic001_70001"] == {emailed.name: C}
    assert Roster(course).canvas_users()["synthetic001_70001"] == "70001"


def test_the_courses_own_folder_is_left_as_it_is(course, send):
    send({"s1/ps1/ps1.ipynb": A, "s1/ps1/timestamp.txt": b"2027"})
    assert import_download(course, "ps1", course.root / "submitted") == []
    assert filed(course) == {"s1": {"ps1.ipynb": A, "timestamp.txt": b"2027"}}


@pytest.mark.parametrize("moves", [0, 1, 2, 3])
def test_an_interrupted_import_is_finished_by_the_next(course, send, monkeypatch, moves):
    send(canvas_files(TWO))
    again = canvas_files([Person(n, {"ps1.ipynb": C}) for n in (1, 2)], first_attachment=9_000_000)
    move, allowed = filing._move, iter(range(moves))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(filing, "_move", lambda *paths: (next(allowed), move(*paths)))
        send(again)
    send(again)
    assert list(filed(course).values()) == [{"ps1.ipynb": C}] * 2
    kept = course.records("ps1").glob("earlier/*/*/*")
    assert sorted(path.read_bytes() for path in kept) == [A, B]


def test_a_canvas_student_keeps_their_id_through_a_change_of_name(course, send):
    send(canvas_files([Person(1, {"ps1.ipynb": A}, "Before")]))
    send(canvas_files([Person(1, {"ps2.ipynb": A}, "After")]), "ps2")
    assert course.students("ps1") == course.students("ps2") == ["before_70001"]


def test_revealed_canvas_names_join_the_anonymous_work(course, tmp_path):
    import_download(course, "ps1", canvas_zip(tmp_path / "d.zip", TWO, anonymous=True))
    anonymous = filed(course)
    import_download(course, "ps1", canvas_zip(tmp_path / "d.zip", TWO))
    assert filed(course) == anonymous
    assert Roster(course).canvas_users() == {
        "anonymous-ps1_q0001": "70001",
        "anonymous-ps1_q0002": "70002",
    }


@pytest.mark.parametrize(
    ("first_id", "second_id", "is_same"),
    [("s-1", " S-1", True), ("s-1", "s-2", False), ("your-id", "your-id", False)],
)
def test_a_moodle_name_alone_does_not_join_students(course, tmp_path, first_id, second_id, is_same):
    for number, typed_id in ((1, first_id), (2, second_id)):
        person = Person(number, {"x.ipynb": notebook(typed_id=typed_id)}, "Synthetic Namesake")
        path = moodle_zip(tmp_path / "d.zip", [person], assignment_number=number)
        import_download(course, f"ps{number}", path)
    assert (course.students("ps1") == course.students("ps2")) == is_same


def test_a_participant_id_means_nothing_in_another_assignment(course, tmp_path):
    for assignment, name in (("ps1", "Synthetic A"), ("ps2", "Synthetic B")):
        person = Person(1, {"x.ipynb": A}, name)
        import_download(course, assignment, moodle_zip(tmp_path / "d.zip", [person]))
    assert course.students("ps2") == ["synthetic-b_10001"]


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "damaged"), ('{"version": 99}', "later release")]
)
def test_an_unreadable_register_is_named(course, send, text, cause):
    send({"s1.ipynb": A})
    (course.records("ps1") / "lms.json").write_text(text)
    with pytest.raises(CourseError, match=cause):
        send({"s1.ipynb": B})
    assert filed(course) == {"s1": {"s1.ipynb": A}}
