"""Whatever an instructor does, in any order, the export follows from how things stand."""

import math
import random
import shutil
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

import pytest

from course_lib.workflow.errors import CourseError
from course_lib.workflow.marking.adjust import adjust
from course_lib.workflow.marking.mark import mark
from tests.workflow.gradebook import small_course as small
from tests.workflow.grading.classroom import grade, hand_in, make_course

START = datetime(2030, 1, 10, 12)
CHOICES = {
    "strict": (False, True),
    "size_points": (2, 1),
    "factor": (2, 3, 4),
    "why_points": (3, 1),
}


@dataclass
class Student:
    size: str = "right"
    factor: int = 2  # Of their hand-out.
    times: int = 2
    why: str = ""
    handed_in: datetime = START
    extension: int = 0
    mark: float | None = None
    adjusted: dict = field(default_factory=dict)
    is_graded: bool = False


class Term:
    """A course folder, beside a model of it in plain arithmetic."""

    def __init__(self, folder, seed, students):
        self.random = random.Random(seed)
        self.source = {key: values[0] for key, values in CHOICES.items()}
        self.released, self.policy, self.due = [2], "daily", START
        self.course = small.set_policy(make_course(folder, small.source()), self.policy)
        small.hand_out(self.course)
        small.set_due(self.course, self.due)
        self.students = {f"s{number:03}": Student() for number in range(students)}
        for name in self.students:
            self.submit(name)
        self.regrade()

    def deserved(self, student):
        passes = student.size == "right" or (student.size == "half" and not self.source["strict"])
        points = {
            "check_size": self.source["size_points"] * passes,
            "check_scale": 8 * (student.times in (student.factor, self.source["factor"])),
            "why": student.mark,
        } | student.adjusted
        most = {"check_size": self.source["size_points"], "why": self.source["why_points"]}
        if any(points[cell] is None or points[cell] > most[cell] for cell in most):
            return None
        total = sum(points.values())
        days = math.ceil((student.handed_in - self.due) / timedelta(days=1)) - student.extension
        penalty = {"none": 0, "zero": total, "daily": days}[self.policy] if days > 0 else 0
        return max(total - penalty, 0)

    def check(self):
        if self.source != self.graded_source:
            with pytest.raises(CourseError, match="has changed since it was graded"):
                small.exported(self.course)
            return
        deserved = {n: self.deserved(s) if s.is_graded else None for n, s in self.students.items()}
        assert small.exported(self.course) == deserved

    def steps(self):
        """Every action once, in a random order, with the export checked after each."""
        by_hand = [self.mark_in_formgrader, self.adjust, self.adjust, self.withdraw]
        others = [self.submit, self.submit, self.move_due_date, self.change_policy, self.extend]
        edits = [partial(self.edit, key) for key in CHOICES]
        actions = [*by_hand, *others, *edits]
        self.random.shuffle(actions)
        for action in actions:
            name = self.random.choice(sorted(self.students))
            is_current = self.source == self.graded_source and self.students[name].is_graded
            if action in by_hand and not is_current:
                self.regrade()
                self.check()
            action(name)
            self.check()

    def submit(self, name):
        student, choice = self.students[name], self.random.choice
        student.size, student.factor = choice(list(small.SIZE)), choice(self.released)
        student.times = choice([student.factor, student.factor, 9])
        student.why = f"Answer {self.random.random()}"
        student.handed_in = START + timedelta(hours=choice([-30, -1, 1, 30, 60]))
        student.is_graded = False
        work = small.paper(student.size, student.factor, student.times, student.why)
        if choice([True, False]):
            work.without("id").without("metadata")
        stamp = f"{student.handed_in - timedelta(hours=5)} -0500".encode()
        hand_in(self.course, name, {"ps1.ipynb": work, "timestamp.txt": stamp})

    def edit(self, key, _):
        self.source[key] = self.random.choice([v for v in CHOICES[key] if v != self.source[key]])
        small.write_source(self.course, **self.source)
        if key == "factor":
            small.hand_out(self.course)
            self.released.append(self.source[key])

    def regrade(self):
        grade(self.course)
        self.graded_source = dict(self.source)
        mark(self.course, "ps1")
        for student in self.students.values():
            student.is_graded = True
        unmarked = [s for s in self.students.values() if s.mark is None and "why" not in s.adjusted]
        for student in unmarked:
            student.mark = self.random.randint(0, self.source["why_points"])
        small.fill_sheets(self.course, {student.why: (student.mark, None) for student in unmarked})
        mark(self.course, "ps1")

    def move_due_date(self, _):
        self.due = START + timedelta(days=self.random.randint(-1, 2))
        small.set_due(self.course, self.due)

    def change_policy(self, _):
        self.policy = self.random.choice(list(small.POLICIES))
        self.course = small.set_policy(self.course, self.policy)

    def extend(self, name):
        self.students[name].extension = self.random.randint(1, 3)
        small.extend(self.course, name, self.students[name].extension)

    def mark_in_formgrader(self, name):
        student = self.students[name]
        student.mark = self.random.choice([0.25, 0.75])
        student.adjusted.pop("why", None)
        small.in_formgrader(self.course, name, "why", mark=student.mark)

    def adjust(self, name):
        cell = self.random.choice(["check_size", "check_scale", "why"])
        points = self.students[name].adjusted[cell] = self.random.choice([0.5, 1])
        adjust(self.course, "ps1", name, cell, points, "On appeal.")

    def withdraw(self, name):
        if not self.students[name].adjusted:
            self.adjust(name)
        cell, _ = self.students[name].adjusted.popitem()
        adjust(self.course, "ps1", name, cell, None, "")

    def afresh(self, folder):
        """A new folder that is given the hand-outs and the final state, and is graded once."""
        fresh = small.set_policy(make_course(folder, small.source()), self.policy)
        for factor in sorted({student.factor for student in self.students.values()}):
            small.write_source(fresh, **self.source | {"factor": factor})
            small.hand_out(fresh)
        small.write_source(fresh, **self.source)
        shutil.copytree(self.course.root / "submitted", fresh.root / "submitted")
        grade(fresh)
        small.set_due(fresh, self.due)
        for name, student in self.students.items():
            small.extend(fresh, name, student.extension)
            for cell, points in ({"why": student.mark} | student.adjusted).items():
                small.in_formgrader(fresh, name, cell, mark=points)
        return fresh


def run_term(folder, seed, students, rounds):
    term = Term(folder / "lived", seed, students)
    for _ in range(rounds):
        term.steps()
    term.regrade()
    term.check()
    assert small.exported(term.course) == small.exported(term.afresh(folder / "fresh"))


def test_the_export_equals_the_arithmetic_and_a_fresh_folders(tmp_path):
    run_term(tmp_path, seed=1, students=4, rounds=2)
