"""A synthetic class of 120 goes from an LMS's zips to its grade file, by the commands alone."""

import random
import re
import zipfile
from dataclasses import dataclass, field, replace

import pytest
from nbgrader.api import Gradebook
from typer.testing import CliRunner

from course_lib.cli import app
from course_lib.workflow import materials
from course_lib.workflow.errors import CourseError
from tests.workflow.gradebook import small_course as small
from tests.workflow.grading.classroom import grade, hand_in, make_course
from tests.workflow.lms import synthetic as lms

CLASS, IN_PAIRS = 120, 20


@dataclass
class Work:
    size: str
    factor: int  # Of the hand-out that it answers.
    times: int
    why: str
    mark: int
    adjusted: dict = field(default_factory=dict)

    @classmethod
    def drawn(cls, rng, factor):
        size, times = rng.choice(list(small.SIZE)), rng.choice([factor, factor, 9])
        return cls(size, factor, times, f"Answer {rng.random()}", rng.randint(0, 3))

    def files(self):
        paper = small.paper(self.size, self.factor, self.times, self.why)
        return {"ps1.ipynb": bytes(paper.without("id", "metadata") if self.mark == 1 else paper)}

    def deserved(self, strict):
        """Out of 13."""
        points = {
            "check_size": 2 * (self.size == "right" or (self.size == "half" and not strict)),
            "check_scale": 8 * (self.times == self.factor),
            "why": self.mark,
        }
        return sum((points | self.adjusted).values())


def course(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


class Classroom:
    """The first students work in pairs, where the odd-numbered one sends the work."""

    def __init__(self, folder, system):
        self.system, self.downloads = system, 0
        self.folder = make_course(folder, small.source())
        self.people = {number: lms.Person(number) for number in range(1, CLASS + 1)}
        self.sender = {n: n - (n <= IN_PAIRS and n % 2 == 0) for n in self.people}
        self.work = {}

    def download(self, late=()):
        self.downloads += 1
        path = self.folder.root.parent / f"download-{self.downloads}.zip"
        sent = [
            replace(self.people[number], files=work.files(), late=number in late)
            for number, work in self.work.items()
        ]
        if self.system == "canvas":
            return lms.canvas_zip(path, sent, first_attachment=1_000_000 * self.downloads)
        return lms.moodle_zip(path, sent)

    def id_of(self, number):
        (student,) = (s for s in self.folder.students("ps1") if re.search(f"{number:03}_", s))
        return student

    def mark(self):
        course("mark", "ps1")
        small.fill_sheets(self.folder, {w.why: (w.mark, None) for w in self.work.values()})
        course("mark", "ps1")

    def export(self):
        blank, people = self.folder.root.parent / "grades.csv", list(self.people.values())
        if self.system == "canvas":
            lms.canvas_gradebook(blank, people, "ps1", out_of=26)
        else:
            lms.moodle_worksheet(blank, people, out_of=26)
        return course("export", "ps1", "--gradebook", blank, "--out", "upload.csv")

    def check(self, strict):
        said = self.export()
        column = {"canvas": "ps1 (812)", "moodle": "Grade"}[self.system]
        given = [row[column] for row in lms.read_csv("upload.csv")[-CLASS:]]
        works = [self.work.get(self.sender[number]) for number in self.people]
        assert given == [f"{2 * work.deserved(strict):g}" if work else "" for work in works]
        return said


@pytest.mark.parametrize("system", ["canvas", "moodle"])
def test_every_uploaded_grade_equals_the_arithmetic(tmp_path, monkeypatch, system):
    rng, room = random.Random(system), Classroom(tmp_path / "course", system)
    monkeypatch.chdir(room.folder.root)
    course("release", "ps1")
    pairs = [f"synthetic-{n:03},Pair {room.sender[n]}" for n in range(1, IN_PAIRS + 1)]
    if system == "moodle":
        pairs = [pair.replace(",", "@example.edu,") for pair in pairs]
    (tmp_path / "groups.csv").write_text("\n".join(["Email,Group", *pairs]))
    course("groups", "ps1", tmp_path / "groups.csv")

    room.work = {n: Work.drawn(rng, 2) for n in set(room.sender.values()) if n <= 110}
    course("grade", "ps1", monday := room.download())
    room.mark()
    room.check(strict=False)

    course("adjust", "ps1", room.id_of(1), "check_scale", 5.5, "--reason", "On appeal.")
    course("adjust", "ps1", room.id_of(30), "check_size", 1, "--reason", "In error.")
    course("adjust", "ps1", room.id_of(30), "check_size", "--withdraw")
    small.in_formgrader(room.folder, room.id_of(31), "check_size", mark=1.5)
    room.work[1].adjusted["check_scale"], room.work[31].adjusted["check_size"] = 5.5, 1.5

    small.write_source(room.folder, strict=True)
    with pytest.raises(CourseError, match="course grade"):
        room.export()
    moved = [w for w in room.work.values() if w.deserved(False) != w.deserved(True)]
    assert f"Scores changed ({len(moved)})" in course("grade", "ps1")

    small.write_source(room.folder, strict=True, factor=3)
    course("release", "ps1")
    late = range(100, 118)  # Some replace their work, some are new, and three never send any.
    room.work |= {number: Work.drawn(rng, rng.choice([2, 3])) for number in late}
    course("grade", "ps1", room.download(late))
    course("grade", "ps1", monday)
    room.mark()
    said = room.check(strict=True)
    assert ("late" in said.lower()) == (system == "canvas")

    with zipfile.ZipFile("upload-feedback.zip") as pages:
        appeals = [name for name in pages.namelist() if b"On appeal." in pages.read(name)]
    assert len(appeals) == {"canvas": 1, "moodle": 2}[system]
    course("totals", "--out", "totals.csv")
    totals = [float(row["total"]) for row in lms.read_csv("totals.csv") if row["ps1"]]
    assert sorted(totals) == sorted(
        room.work[sender].deserved(True) for sender in room.sender.values() if sender in room.work
    )


def test_the_manuals_late_policy_and_extension_take_effect(tmp_path, monkeypatch):
    def example(page):
        text = (materials.DOCS / page).read_text("utf-8")
        return re.findall(r"^```py\n(.*?)^```", text, re.M | re.S)[0]

    folder = make_course(tmp_path, small.source(), example("regrading.md").splitlines()[0])
    monkeypatch.chdir(folder.root)
    work = {"ps1.ipynb": small.paper(), "timestamp.txt": b"2030-01-02 12:00:00 UTC"}
    hand_in(folder, "s017", work)
    grade(folder)
    small.in_formgrader(folder, "s017", "why", mark=3)
    with Gradebook("sqlite:///gradebook.db") as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate="2030-01-01 12:00:00 UTC")
    assert small.exported(folder) == {"s017": 0}
    exec(example("teaching.md").replace("a3_cross_validation", "ps1"), {})
    assert small.exported(folder) == {"s017": 13}
