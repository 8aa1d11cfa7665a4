"""What release 0.1.0 wrote, as its users still have it. Never remake or edit `archives/`.

Every student is synthetic. A later format gets an archive of its own beside these.

- `workspace.tar.xz`: a learner's `workspace/`, and in `answers.json` a right and a wrong answer
  to each of its exercises.
- `course.tar.xz`: an instructor's `course/`, the downloads and grade files in `lms/`, and in
  `exported/` what `course export` and `course totals` made of them.
- `manual.tar.xz`: the manual's pages that have Python examples.
- `course_folder_format_1.json`: a course folder with an instructor's own assignment.

These tests use only commands and public names, and spell out the names of files.
"""

import csv
import tarfile
from pathlib import Path

ARCHIVES = Path(__file__).parent / "archives"
ASSIGNMENTS = [
    "a1_fit_and_prediction",
    "a2_overfitting",
    "a3_cross_validation",
    "a4_honest_evaluation",
    "a5_time_series",
    "a6_trees_and_ensembles",
    "a7_capstone",
]


def unpack(name, folder):
    with tarfile.open(ARCHIVES / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
