"""`course grade` beside `nbgrader autograde` plus `generate_feedback`, on the same submissions.

    python benchmarks/grading.py [--students 300] [--sample 12] [--large 3000] [--only plain]

Both run as commands, start-up and feedback included. nbgrader grades one student and then the
sample, which gives its fixed cost and its cost a student, and so its time for the whole class.
Its scores on the sample must equal ours. The plain assignment is nbgrader's own quick-start one.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import psutil

from course_lib.workflow import materials
from course_lib.workflow.assignment.sample_class import add_sample_class
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.course.init import init_course
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.notebook.cells import is_answer

ENVIRONMENT = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
NBGRADER = Path(find_spec("nbgrader").origin).parent
SOURCES = {
    "plain": NBGRADER / "docs/source/user_guide/source/ps1/problem1.ipynb",
    "a3": materials.ASSIGNMENT_SOURCES / "a3_cross_validation/a3_cross_validation.ipynb",
}


@dataclass
class Cost:
    seconds: float
    megabytes: float  # The peak over all of its processes, with shared pages counted once.


def run(folder: Path, *command: str) -> Cost:
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, memory_of(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(1)
        if process.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(f"{' '.join(command)} failed:\n{log.read()}")
    return Cost(time.perf_counter() - started, peak / 2**20)


def memory_of(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += each.memory_full_info().pss
    return total


def make_class(folder: Path, source: Path, students: int) -> CourseFolder:
    """A released assignment called `work`, and submissions of which no two are alike."""
    course, _ = init_course(folder)
    (folder / "private_seed.txt").write_text("1")
    course.source("work").mkdir(parents=True)
    shutil.copy(source, course.source("work"))
    run(folder, "nbgrader", "generate_assignment", "work")
    add_sample_class(course, students, ["work"])
    for student in course.students("work"):
        path = course.submitted(student, "work") / source.name
        notebook = json.loads(path.read_bytes())
        first_answer = next(cell for cell in notebook["cells"] if is_answer(cell))
        first_answer["source"] += f"\n# by {student}"
        path.write_text(json.dumps(notebook))
    return course


def ours(folder: Path, source: Path, students: int) -> tuple[Cost, dict[str, float]]:
    make_class(folder, source, students)
    cost = run(folder, "course", "grade", "work", "--csv", "scores.csv")
    rows = csv.DictReader((folder / "scores.csv").read_text().splitlines())
    scores = {row["student_id"]: float(row["score"]) for row in rows}
    if not len(scores) == len(list(folder.glob("feedback/*/work/*.html"))) == students:
        raise SystemExit("Not every student has a score and feedback.")
    return cost, scores


def stock(folder: Path, source: Path, students: int) -> tuple[float, dict[str, float]]:
    course = make_class(folder, source, students)
    steps = ("autograde", "generate_feedback")
    seconds = sum(run(folder, "nbgrader", step, "work").seconds for step in steps)
    with open_gradebook(course) as gradebook:
        return seconds, {s.student_id: s.score for s in gradebook.assignment_submissions("work")}


def compare(scratch: Path, name: str, students: int, sample: int) -> Cost:
    cost, scores = ours(scratch / f"{name}-ours", SOURCES[name], students)
    one, _ = stock(scratch / f"{name}-one", SOURCES[name], 1)
    several, their_scores = stock(scratch / f"{name}-sample", SOURCES[name], sample)
    if differing := [s for s, score in their_scores.items() if abs(score - scores[s]) > 1e-6]:
        raise SystemExit(f"The scores differ from nbgrader's for {differing}.")
    each = (several - one) / (sample - 1)
    theirs = one + each * (students - 1)
    print(
        f"{name}, {students} submissions: course grade {cost.seconds:.1f} s; nbgrader "
        f"{theirs:.0f} s ({each:.2f} s each, from {sample}); {theirs / cost.seconds:.1f}× faster"
    )
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=12, help="how many nbgrader grades")
    parser.add_argument("--large", type=int, default=3000, help="0 to skip the large class")
    parser.add_argument("--only", choices=SOURCES)
    options = parser.parse_args()
    if not 2 <= options.sample <= options.students:
        parser.error("--sample must be from 2 to --students")
    with tempfile.TemporaryDirectory() as folder:
        names = [options.only] if options.only else SOURCES
        costs = {n: compare(Path(folder), n, options.students, options.sample) for n in names}
        if options.large and "plain" in costs:
            large, _ = ours(Path(folder, "large"), SOURCES["plain"], options.large)
            for students, cost in ((options.students, costs["plain"]), (options.large, large)):
                print(
                    f"plain, {students} submissions: {1000 * cost.seconds / students:.0f} ms each, "
                    f"peak memory {cost.megabytes:.0f} MB"
                )


if __name__ == "__main__":
    main()
