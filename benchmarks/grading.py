"""`course grade` beside `nbgrader autograde` plus `generate_feedback`, on the same submissions.

    python benchmarks/grading.py [NAME ...] [--students 300] [--sample 12]

A name is `plain` (nbgrader's own quick-start problem), `plot` (the same, with a figure in each
submission) or one of the course's assignments, such as `a3`. Both run as commands, start-up and
feedback included, and ours starts from a zip. nbgrader grades one student and then the sample,
which gives its fixed cost and its cost a student, and so its time for the whole class. Its scores
on the sample must equal ours.
"""

import argparse
import csv
import json
import os
import random
import re
import shutil
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from inspect import getsource
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
from nbformat.v4 import new_code_cell
from speed.markdown import duration, table, times
from speed.samples import unforeseen

from course_lib.workflow import materials
from course_lib.workflow.assignment.sample_class import add_sample_class
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.files import write_atomically
from course_lib.workflow.gradebook.connection import open_gradebook
from course_lib.workflow.notebook.cells import is_answer

ENVIRONMENT = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
NBGRADER = Path(find_spec("nbgrader").origin).parent
PLAIN = NBGRADER / "docs/source/user_guide/source/ps1/problem1.ipynb"
SOURCES = {"plain": PLAIN, "plot": PLAIN} | {
    path.stem.partition("_")[0]: path
    for path in sorted(materials.ASSIGNMENT_SOURCES.glob("*/*.ipynb"))
}
PLOT = """
import matplotlib.pyplot as plt
plt.plot([n**2 for n in range(10)], "o-")
plt.xlabel("n")
plt.title("Squares")
plt.show()
"""
SHARE_UNFORESEEN = 0.1  # Of the functions in the course's assignments, to be diagnosed.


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


def make_class(folder: Path, name: str, students: int) -> CourseFolder:
    """A released assignment called `work`, and submissions of which no two are alike."""
    folder.mkdir()
    (folder / "nbgrader_config.py").touch()
    (folder / "private_seed.txt").write_text("1")
    course, source = CourseFolder.at(folder), json.loads(SOURCES[name].read_bytes())
    if name == "plot":
        source["cells"].append(new_code_cell(PLOT))
        del source["cells"][-1]["id"]  # The quick-start problem is older than cell IDs.
    write_atomically(course.source("work") / SOURCES[name].name, json.dumps(source).encode())
    run(folder, "nbgrader", "generate_assignment", "work")
    add_sample_class(course, students, ["work"])
    for student in course.students("work"):
        path = course.submitted(student, "work") / SOURCES[name].name
        notebook, chance = json.loads(path.read_bytes()), random.Random(student)
        answers = [cell for cell in notebook["cells"] if is_answer(cell)]
        answers[0]["source"] += f"\n# by {student}"
        for cell in answers if SOURCES[name] != PLAIN else []:
            for function in re.findall(r"^def (\w+)", cell["source"], re.MULTILINE)[-1:]:
                if chance.random() < SHARE_UNFORESEEN:
                    spoiling = f"{getsource(unforeseen)}\n{function} = unforeseen({function})"
                    cell["source"] += f"\n{spoiling}"
        path.write_text(json.dumps(notebook))
    return course


def ours(folder: Path, name: str, students: int) -> tuple[Cost, dict[str, float]]:
    course = make_class(folder, name, students)
    with ZipFile(folder / "download.zip", "w", ZIP_DEFLATED) as download:
        for student in course.students("work"):
            file = SOURCES[name].name
            download.write(course.submitted(student, "work") / file, f"{student}/{file}")
    shutil.rmtree(folder / "submitted")
    cost = run(folder, "course", "grade", "work", "download.zip", "--csv", "scores.csv")
    rows = csv.DictReader((folder / "scores.csv").read_text().splitlines())
    scores = {row["student_id"]: float(row["score"]) for row in rows}
    if not len(scores) == len(list(folder.glob("feedback/*/work/*.html"))) == students:
        raise SystemExit("Not every student has a score and feedback.")
    return cost, scores


def stock(folder: Path, name: str, students: int, our_scores: dict[str, float]) -> float:
    course = make_class(folder, name, students)
    steps = ("autograde", "generate_feedback")
    seconds = sum(run(folder, "nbgrader", step, "work").seconds for step in steps)
    with open_gradebook(course) as gradebook:
        for each in gradebook.assignment_submissions("work"):
            if abs(each.score - our_scores[each.student_id]) > 1e-6:
                raise SystemExit(f"The score differs from nbgrader's for {each.student_id}.")
    return seconds


def row(name: str, students: int, sample: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        cost, scores = ours(Path(scratch, "ours"), name, students)
        cells = [name, f"{students:,}", duration(cost.seconds), f"{cost.megabytes:.0f} MB"]
        if not sample:
            return [*cells, "", ""]
        one, several = (stock(Path(scratch, f"{n}"), name, n, scores) for n in (1, sample))
    theirs = one + (several - one) / (sample - 1) * (students - 1)
    return [*cells, duration(theirs), times(theirs / cost.seconds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", default=["plain", "plot", "a3"], metavar="NAME")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=12, help="how many nbgrader grades, or 0")
    options = parser.parse_args()
    if options.sample and not 2 <= options.sample <= options.students:
        parser.error("--sample must be 0, or from 2 to --students")
    if not set(options.names) <= set(SOURCES):
        parser.error(f"the names are {', '.join(SOURCES)}")
    header = ["Assignment", "Class", "`course grade`", "Peak memory", "nbgrader", "Speed-up"]
    print(table(header, []))
    for name in options.names:
        print(f"| {' | '.join(row(name, options.students, options.sample))} |", flush=True)


if __name__ == "__main__":
    main()
