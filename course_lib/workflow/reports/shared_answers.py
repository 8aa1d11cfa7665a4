"""Answers that students have in common, laid out for a person to judge. No grade depends on it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from course_lib.workflow import materials
from course_lib.workflow.notebook.files import read_notebook
from course_lib.workflow.reports.likeness import (
    CODE_AS_TYPED,
    CODE_RENAMED,
    PROSE,
    Reading,
    Run,
    alike,
)

ANSWERS_SHOWN = 4  # Side by side. Any others are named.


@dataclass(frozen=True)
class SharedAnswer:
    task: str
    is_code: bool
    texts: dict[str, list[tuple[str, bool]]]  # By student: each piece, and whether it is shared.


def shared_answers(
    answers: Mapping[str, Mapping[str, str]],
    code_tasks: set[str],
    sources: Iterable[Path],
    teams: Mapping[str, str],
) -> list[tuple[list[str], list[SharedAnswer]]]:
    """Each set of students with what they share, the most tasks first. `answers` are by task."""
    if not answers:
        return []
    # Honest students quote the question and the lessons, and adapt their code.
    cells = list(_cells([*sources, *materials.lesson_notebooks()]))
    given = {r: _runs(r, cells) for r in (PROSE, CODE_AS_TYPED, CODE_RENAMED)}
    cases: dict[tuple[str, ...], list[SharedAnswer]] = defaultdict(list)
    for task, texts in answers.items():
        is_code = task in code_tasks
        readings = (CODE_AS_TYPED, CODE_RENAMED) if is_code else (PROSE,)
        found = (students for r in readings for students in alike(texts, r, given[r], teams))
        for students in _joined(found):
            # One member speaks for a group, so that the columns are different authors'.
            authors = {teams.get(student, student): student for student in students}
            shown = {student: texts[student] for student in list(authors.values())[:ANSWERS_SHOWN]}
            marked = _marked(shown, readings[-1])
            if all(marked != other.texts for other in cases[students]):  # Two tests, one answer.
                cases[students].append(SharedAnswer(task, is_code, marked))
    ranked = sorted(cases.items(), key=lambda case: (-len(case[1]), case[0]))
    return [(list(students), shared) for students, shared in ranked]


def _joined(sets: Iterable[set[str]]) -> set[tuple[str, ...]]:
    """
    >>> sorted(_joined([{"a", "b"}, {"d", "e"}, {"c", "b"}]))
    [('a', 'b', 'c'), ('d', 'e')]
    """
    home: dict[str, set[str]] = {}
    for students in sets:
        *smaller, largest = sorted((home.get(s, {s}) for s in students), key=len)
        for other in smaller:
            if other is not largest:
                largest |= other
                home |= dict.fromkeys(other, largest)
        home |= dict.fromkeys(students, largest)
    return {tuple(sorted(each)) for each in {id(each): each for each in home.values()}.values()}


def _marked(texts: Mapping[str, str], reading: Reading) -> dict[str, list[tuple[str, bool]]]:
    users = Counter(run for text in texts.values() for run in set(reading.runs(text)))
    shared = {run for run, number in users.items() if number > 1}
    return {student: reading.pieces(text, shared) for student, text in texts.items()}


def _cells(notebooks: Iterable[Path]) -> Iterator[str]:
    return (cell["source"] for path in notebooks for cell in read_notebook(path)["cells"])


def _runs(reading: Reading, cells: Iterable[str]) -> set[Run]:
    return {run for cell in cells for run in reading.runs(cell)}
