"""The course's own checks: the probe runs beside the student's code, and the judge runs here."""

import re
import threading
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import Any

import cloudpickle

from course_lib.data.variants import LONGEST_ID, normalise_id
from course_lib.teaching.exercise import Exercise
from course_lib.teaching.judging import Outcome, judge
from course_lib.teaching.plain import UNCALLED
from course_lib.teaching.probing import Trial
from course_lib.teaching.problems import Problem
from course_lib.workflow.assignment.check_cells import task_in
from course_lib.workflow.assignment.model import Slot
from course_lib.workflow.grading.sandbox.execution import Execution
from course_lib.workflow.grading.sandbox.messages import ReadVariant, Reply, RunTrial
from course_lib.workflow.grading.scoring.plain_tests import Score
from course_lib.workflow.grading.scoring.replies import (
    CellEffects,
    Error,
    error_from,
    error_output,
    text_output,
)

_task_in = lru_cache(maxsize=256)(task_in)
# Judging redirects the standard streams, and a Dask worker's threads share them.
_ONE_JUDGE_AT_A_TIME = threading.Lock()


def read_variant(execution: Execution) -> str:
    typed = execution.ask(ReadVariant()).content.get("variant")
    return normalise_id(
        typed[:LONGEST_ID].encode(errors="replace").decode() if type(typed) is str else ""
    )


def score_check(
    slot: Slot, execution: Execution, variant: str, seed: int, own_lines: Collection[str]
) -> tuple[Score, CellEffects]:
    """The score is worded for the student. The run is uncensored, for the instructor."""
    with _ONE_JUDGE_AT_A_TIME:
        task = _task_in(slot.cell["source"])
        if task is None:
            raise ValueError("not one of the course's check cells")
        exercise = task.exercise(variant, seed)

    def run_trial(trial: Trial) -> Reply:
        return execution.ask(RunTrial(cloudpickle.dumps(trial)))

    reply = run_trial(exercise.trial(seed))
    if reply.stop:
        message = f"`{exercise.name}` {reply.stop} when it was checked."
        run = CellEffects([error_output("Stopped", message)], stop=reply.stop)
        return Score(0, message, section=exercise.section), run
    observation = _naming_only(own_lines, reply.content.get("observation"))
    with _ONE_JUDGE_AT_A_TIME:
        verdict = judge(
            exercise, observation, seed, lambda trial: run_trial(trial).content.get("observation")
        )
    message = verdict.message.encode(errors="replace").decode()
    blank = verdict.outcome is Outcome.NOT_ATTEMPTED
    points = replace(task, points=slot.points).points_for(verdict)  # The gradebook's maximum.
    run = CellEffects(
        [text_output(message) if points >= slot.points else error_output("Wrong", message)],
        observation=observation,
    )
    if problem := verdict.problem:
        error = error_from({**vars(problem), "name": problem.error})
        run = replace(run, error=error if problem.error else None)
        said = censored(problem, exercise, own_lines).in_words(exercise.name)
        message = f"{said}\n{verdict.sequel}".strip()
    return Score(points, message, verdict.mistake, verdict.section or None, blank), run


def _naming_only(own_lines: Collection[str], observation: Any) -> Any:
    """Without variables that the student never typed, whose names could spell the hidden inputs."""
    if not (isinstance(observation, dict) and isinstance(observation.get("outside"), list)):
        return observation
    typed = set(re.findall(r"\w+", " ".join(own_lines)))
    return observation | {
        "outside": [name for name in observation["outside"] if str(name) in typed]
    }


def censored(problem: Problem, exercise: Exercise, own_lines: Collection[str]) -> Problem:
    """Only words that are known here: the student's process can put the hidden inputs in any."""
    error = Error(problem.error, problem.message, (problem.line,), None).censored(own_lines)
    return replace(
        problem,
        detail=problem.detail
        if problem.detail in (UNCALLED, *exercise.forbids)
        else "something else",
        error=error.name,
        message=error.message,
        line=problem.line if problem.line in own_lines else "",
    )
