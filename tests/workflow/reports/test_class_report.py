import random
from dataclasses import replace

import numpy as np
import pytest

from course_lib.workflow import materials
from course_lib.workflow.gradebook.record_files import Outline, Record, RecordStore
from course_lib.workflow.gradebook.results import (
    AssignmentResults,
    StudentResult,
    SubmissionStatus,
    TaskOutcome,
    TaskResult,
)
from course_lib.workflow.lms.filing import import_download
from course_lib.workflow.lms.group_file import set_groups
from course_lib.workflow.reports import class_report as report
from course_lib.workflow.reports.topics import MISCONCEPTIONS, common_mistakes, topics
from tests.workflow.lms.courses import bare_course, result
from tests.workflow.lms.synthetic import Person, canvas_zip
from tests.workflow.reports.synthetic_answers import written

RIGHT = TaskResult("ps1", "mse", 2, 2, TaskOutcome.RIGHT)
BLANK = replace(RIGHT, points=0, outcome=TaskOutcome.NOT_ATTEMPTED)
SUMMED = replace(
    RIGHT, points=0, outcome=TaskOutcome.WRONG, mistake="sum", message="A sum.", section="L2"
)
ROOTED = replace(SUMMED, points=1, mistake="root", message="A root.")
ESSAY = TaskResult("ps1", "why", 8, None, TaskOutcome.WRITTEN, by_hand=True)


def graded(*tasks_by_student):
    return [
        StudentResult(f"s{n}", SubmissionStatus.GRADED, 10, tasks)
        for n, tasks in enumerate(tasks_by_student)
    ]


def page(course, students):
    path = report.write_report(course, AssignmentResults("ps1", 10, tuple(students)))
    return path.read_text(encoding="utf-8")


def test_the_distribution_agrees_with_numpy():
    points = [*np.random.default_rng(0).uniform(0, 8, 50), 0, 4, 8]
    scores = report.distribution([result(str(n), earned) for n, earned in enumerate(points)])
    assert scores.bands == list(np.histogram(points, bins=10, range=(0, 8))[0])
    assert scores.quartiles == pytest.approx(np.quantile(points, [0.25, 0.5, 0.75]) / 8)


def test_unmarked_answers_are_not_counted_as_zeros():
    students = graded((RIGHT, ESSAY), (ROOTED, replace(ESSAY, points=8)))
    assert report.distribution(students).shares == {"s0": 1, "s1": 0.5}
    assert [task.mean_share for task in report.difficulties(students)] == [0.75, None]


def test_tasks_and_mistakes_are_tallied():
    students = graded((RIGHT,), (BLANK,), (ROOTED,), (SUMMED,), (SUMMED,))
    assert report.difficulties(students)[0].tally == {"full": 1, "blank": 1, "part": 1, "none": 2}
    mistakes = [(m.message, m.students) for m in common_mistakes(report.by_task(students))]
    assert mistakes == [("A sum.", {"s3", "s4"}), ("A root.", {"s2"})]


def test_topics_are_ranked_by_points_lost_however_they_were_lost():
    unknown = replace(SUMMED, name="folds", mistake=None, section="L9")
    blank = replace(BLANK, name="folds")
    students = graded(
        (ROOTED, unknown, replace(ESSAY, points=5)),
        (RIGHT, unknown, replace(ESSAY, points=9)),
        (RIGHT, blank, ESSAY),
    )
    found = [(t.section, *t.tasks, t.points) for t in topics(report.by_task(students))]
    assert found == [("L9", "folds", 6), ("", "why", 3), ("L2", "mse", 1)]


def test_one_misconception_counts_once_under_the_section_that_teaches_it():
    def made(name, mistake, section):
        return replace(SUMMED, name=name, mistake=mistake, section=f"Lesson {section}")

    tasks = made("a", "no_root", "09: Pool"), made("b", "took_the_root", "07: Luck")
    namesakes = made("c", "unchanged", "09: Shuffle"), made("d", "unchanged", "15: Weights")
    answers = report.by_task(graded((*tasks, *namesakes)))
    root, *others = common_mistakes(answers)
    assert (root.points, root.students, list(root.tasks)) == (4, {"s0"}, ["a", "b"])
    assert root.section == topics(answers)[0].section == "Lesson 02: Mean squared error"
    assert len(others) == 2


@pytest.mark.parametrize("section", [section for _, section, _ in MISCONCEPTIONS])
def test_a_misconceptions_section_exists(section):
    number, heading = section.removeprefix("Lesson ").split(": ")
    [lesson] = materials.LESSONS.glob(f"{number}_*.ipynb")
    assert f"## {heading}" in lesson.read_text(encoding="utf-8")


def test_shared_answers_stand_side_by_side_as_text_unless_they_are_one_groups(tmp_path):
    course, chance = bare_course(tmp_path / "course"), random.Random(0)
    copied = f"<script>1</script> {written(chance)} {written(chance)}"
    students = graded((ESSAY,), (ESSAY,), (ESSAY,))
    store = RecordStore(course, "ps1")
    store.save_outline(Outline("", 8, {"ps1": {"why": {"title": "Why?"}}}))
    for each, answer in zip(students, [copied, "It is too low.", copied], strict=True):
        store.save(Record(each.student, each.status, "", "", (replace(ESSAY, answer=answer),)))
        course.submitted(each.student, "ps1").mkdir(parents=True)
    shown = page(course, students).partition("Answers in common")[2]
    assert "<summary>s0, s2<" in shown and shown.count("<mark>") == 2 and "<script" not in shown
    (tmp_path / "groups.csv").write_text("ID,Group\ns0,A\ns2,A\n")
    set_groups(course, "ps1", tmp_path / "groups.csv")
    assert "None stand out" in page(course, students)


def test_the_page_names_who_needs_attention_and_keeps_their_text_as_text(tmp_path):
    course = bare_course(tmp_path)
    late, absent = Person(1, {"x.ipynb": b""}, late=True), Person(2, {"x.ipynb": b""})
    import_download(course, "ps1", canvas_zip(tmp_path / "d.zip", [late]))
    import_download(course, "ps2", canvas_zip(tmp_path / "d.zip", [late, absent]))
    [flagged] = graded((replace(SUMMED, message="<script>1</script>"),))
    students = [
        replace(flagged, attention=("<img src=x>",)),
        result("<b>", SubmissionStatus.TRUNCATED),
    ]
    html = page(course, [*students, result("synthetic001_70001", 8)])
    assert not any(tag in html for tag in ("<script", "<img", "<td><b></td>"))
    parts = html.partition("Who needs attention")[2].split("<h3>")[1:]
    expected = ["&lt;b&gt;", "&lt;img", "s0", "synthetic002_70002", "synthetic001_70001"]
    assert all(who in part for who, part in zip(expected, parts, strict=True))


@pytest.mark.parametrize(
    "students", [[], [result("s", SubmissionStatus.EMPTY_FILE)], [result("s", None)]]
)
def test_a_class_without_scores_has_a_page(tmp_path, students):
    assert "no scores yet" in page(bare_course(tmp_path), students)
