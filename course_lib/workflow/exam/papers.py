"""Writing an exam's papers, keys and working, and keeping the record of what was asked."""

import re
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from course_lib.stats.display import count
from course_lib.teaching import practice
from course_lib.workflow import versioned_json
from course_lib.workflow.course.folder import CourseFolder
from course_lib.workflow.errors import CourseError
from course_lib.workflow.exam.drawing import Paper, draw_papers
from course_lib.workflow.files import write_atomically
from course_lib.workflow.html import render

USUAL_QUESTIONS = 6
_VERSION = 1
_FOLDERS = {"paper": "papers", "key": "keys", "working": "keys"}


def write_exam(
    course: CourseFolder, out: Path, lessons_text: str | None, versions: int, questions: int | None
) -> list[str]:
    """The same folder and options give the same exam again. Anything else is a new exam."""
    lessons = practice.numbers() if lessons_text is None else read_lessons(lessons_text)
    questions = questions or max(len(lessons), USUAL_QUESTIONS)
    place = out.resolve()
    folder = place.relative_to(course.root) if place.is_relative_to(course.root) else place
    request = [folder.as_posix(), lessons, versions, questions]
    record = course.root / "records" / "exams.json"
    with course.lock():
        exams = versioned_json.load(record, _VERSION).get("exams", [])
        requests = [exam["request"] for exam in exams]
        if is_new := request not in requests:
            earlier = [exam["papers"] for exam in exams]
            papers = draw_papers(course.seed(), lessons, versions, questions, earlier)
            exams.append({"request": request, "papers": papers})
        place_in_record = [*requests, request].index(request)
        number = place_in_record + 1
        pages = _unwritten(course, out, _pages(number, exams[place_in_record]["papers"]))
        versioned_json.save(record, _VERSION, {"exams": exams})
        for path, page in pages.items():
            write_atomically(path, page)
    size = f"{count(versions, 'version')} of {count(questions, 'question')}"
    return [
        f"Exam {number}: {size}."
        + ("" if is_new else " It was drawn before. For new questions, name a new folder."),
        f"Papers, to print from a browser: {out / 'papers'}",
        f"Keys and working, to keep private: {out / 'keys'}",
    ]


def read_lessons(text: str) -> list[int]:
    """
    >>> read_lessons("01-03, 7 5")
    [1, 2, 3, 5, 7]
    """
    known, lessons = practice.numbers(), set[int]()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text).strip(",; ")):
        ends = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        named = range(int(ends[1]), int(ends[2] or ends[1]) + 1) if ends else ()
        if not named or not set(named) <= set(known):
            raise CourseError(
                f"--lessons cannot take {part!r}. Give numbers from {known[0]} to {known[-1]}, "
                "such as 1-6,9."
            )
        lessons.update(named)
    return sorted(lessons)


def _pages(number: int, papers: Sequence[Paper]) -> dict[Path, bytes]:
    return {
        Path(folder, f"{kind}-{letter}.html"): render(
            f"exam_{kind}.html", code=f"{number}{letter}", questions=paper
        ).encode()
        for letter, paper in zip(ascii_uppercase, papers, strict=False)
        for kind, folder in _FOLDERS.items()
    }


def _unwritten(course: CourseFolder, out: Path, pages: dict[Path, bytes]) -> dict[Path, bytes]:
    """The pages that are not there yet. None may replace a file."""
    missing = {}
    for name, page in pages.items():
        path = out / name
        if file := next((each for each in path.parents if each.is_file()), None):
            raise CourseError(f"{file} is a file. Name a new folder for the exam.")
        if not path.exists():
            course.check_output(path, instead="Name a new folder, such as exams/midterm.")
            missing[path] = page
        elif path.is_dir() or path.read_bytes() != page:
            raise CourseError(
                f"{path} is from another exam, or has been edited. Name a new folder, or delete "
                "the old papers and keys if you no longer need them."
            )
    return missing
