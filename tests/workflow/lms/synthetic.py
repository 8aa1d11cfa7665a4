"""Synthetic downloads and grade files, laid out as Canvas and Moodle write theirs."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Person:
    """A synthetic student. Both LMSs' ids follow from `number`."""

    number: int
    files: dict[str, bytes] = field(default_factory=dict)  # Empty for one who sent nothing.
    name: str = ""
    late: bool = False
    grade: str = ""  # Already in the LMS.
    group: str = ""
    status: str = ""  # In Moodle, if not the usual one.

    def __post_init__(self):
        self.name = self.name or f"Synthetic-{self.number:03}"
        self.email = f"synthetic-{self.number:03}@example.edu"
        self.user_id = 70_000 + self.number

    def participant_id(self, assignment_number):
        return 10_000 * assignment_number + self.number


def people_from(course_root, assignment):
    """A Person for each folder of `submitted/`, such as `course init --sample-class` makes."""
    folders = sorted(Path(course_root).glob(f"submitted/*/{assignment}"))
    return [
        Person(number, {file.name: file.read_bytes() for file in folder.glob("*.ipynb")})
        for number, folder in enumerate(folders, 1)
    ]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_zip(path, files):
    path.write_bytes(zipped(files))
    return path


def canvas_files(people, *, anonymous=False, first_attachment=5_000_000):
    files = {}
    for person in people:
        name = [] if anonymous else [re.sub(r"\W", "", person.name.lower())]
        who = f"anon_q{person.number:04}" if anonymous else str(person.user_id)
        prefix = "_".join([*name, *["LATE"] * person.late, who])
        for index, (file, content) in enumerate(person.files.items()):
            files[f"{prefix}_{first_attachment + 10 * person.number + index}_{file}"] = content
    return files


def canvas_zip(path, people, **options):
    return write_zip(path, canvas_files(people, **options))


def moodle_zip(path, people, *, assignment_number=1, layout="folders", blind=False):
    """`layout` is "folders" (4.1 on), "old folders" or "flat"."""
    joint = {"folders": "/", "old folders": "_/", "flat": "_"}[layout]
    files = {}
    for person in people:
        name = "Participant" if blind else person.name.replace("_", " ")
        prefix = f"{name}_{person.participant_id(assignment_number)}_assignsubmission_file"
        files |= {f"{prefix}{joint}{file}": content for file, content in person.files.items()}
    return write_zip(path, files)


def canvas_gradebook(path, people, title, *, out_of=100, separator=",", decimal="."):
    def number(value):
        return f"{value:.2f}".replace(".", decimal)

    identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*identity, "Entry quiz (811)", f"{title} (812)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", number(5), number(out_of), "(read only)"],
    ]
    for p in people:
        who = [f"{p.name}, Student", p.user_id, f"{p.number:06}", p.email.split("@")[0], "Group 1"]
        rows.append([*who, number(4.5), p.grade, number(90)])
    return _write_csv(path, rows, separator, "\n", "utf-8")


MOODLE_WORDS = {
    "en": (
        "Participant ",
        "Identifier|Full name|Email address|Status|Grade|Maximum Grade|Grade can be changed|"
        "Last modified (submission)|Last modified (grade)|Feedback comments",
    ),
    "de": (
        "Teilnehmer/in",
        "ID|Vollständiger Name|E-Mail-Adresse|Status|Bewertung|Bestwertung|"
        "Bewertung kann geändert werden|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)|"
        "Feedback als Kommentar",
    ),
    "ja": (
        "参加者",
        "ID|氏名|メール|状態|評点|最大評点|評点変更可|更新 (提出)|更新 (評定)|コメント",
    ),
}


def moodle_worksheet(
    path,
    people,
    *,
    assignment_number=1,
    out_of=100,
    language="en",
    separator=",",
    decimal=".",
    blind=False,
):
    participant, header = MOODLE_WORDS[language]
    maximum = f"{out_of:.2f}".replace(".", decimal)
    rows = [header.split("|")]
    for p in people:
        status = "Submitted for grading" if p.files else "No submission"
        sent = "Monday, 4 January 2027, 9:05 AM" if p.files else "-"
        identifier = f"{participant}{p.participant_id(assignment_number)}"
        who = [identifier, p.name, p.email, p.status or status]
        rows.append([*who, p.grade, maximum, "Yes", sent, "-", ""])
    if any(p.group for p in people):
        title = {"en": "Group", "de": "Gruppe", "ja": "グループ"}[language]
        for row, group in zip(rows, [title, *(p.group for p in people)], strict=True):
            row.insert(4, group)
    if blind:
        rows = [[row[0], *row[3:]] for row in rows]
    return _write_csv(path, rows, separator, "\r\n", "utf-8-sig")


def read_csv(path, separator=","):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def _write_csv(path, rows, separator, line_end, encoding):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator=line_end).writerows(rows)
    return path
