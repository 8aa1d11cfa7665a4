"""Why a function is wrong, found by experiment.

The answer is called again, wherever it lives, on the probe's inputs and on small ones. An
explanation is given only if it accounts for every one of those results.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from course_lib.teaching.checks.bytecode import unused_arguments
from course_lib.teaching.checks.calls import (
    Call,
    Function,
    Replay,
    patiently,
    record_calls,
    result_of,
    seconds_for,
    steps_of,
)
from course_lib.teaching.checks.changes import Agree, Finding, in_another_order, simple_change
from course_lib.teaching.checks.mutants import mutants
from course_lib.teaching.checks.small_cases import small_cases, written_cases
from course_lib.teaching.exercise import TOLERANCE, Exercise
from course_lib.teaching.plain import NotPlain, brief, is_finite, kind, same, shaped_like, to_plain
from course_lib.teaching.probing import Observation, Trial, quiet

# Runs one more trial beside the answer. What comes back is not trusted.
Ask = Callable[[Trial], Any]
Tried = Sequence[tuple[Any, Call]]  # what the answer gave for each call
_PLACES = ("first", "second", "third", "fourth")
_ONE_VALUE_WRONG = "one_value_wrong"
_VAGUE = (_ONE_VALUE_WRONG, "not_finite", "off_by_one", "reordered", "wrong_operator", "wrong_sign")
_ROOM = 12  # values of an example's result


@dataclass(frozen=True)
class Diagnosis:
    finding: Finding | None = None
    case: str = ""  # a small call, its right result and the working: none of the probe's inputs
    gave: str = ""  # the answer's result, which could smuggle those inputs out

    @property
    def has_cause(self) -> bool:
        return self.finding is not None and self.finding.name not in _VAGUE


def diagnose(exercise: Exercise, seed: int | str, ask: Ask, agree: Agree) -> Diagnosis:
    """Where several results are right, only the author's examples have one right result."""
    if not isinstance(exercise.reference, FunctionType):
        return Diagnosis()
    small = written_cases(exercise.reference, exercise.examples)
    if exercise.properties:
        results = _replayed(exercise.name, small, ask) if small else []
        return _with_example(exercise, None, list(zip(results, small, strict=False)), agree)
    calls = record_calls(exercise.trial(seed), exercise.reference)
    written = len(small)
    # Almost any slip can give 0 or 1, so such a result says little about the method.
    small += sorted(
        small_cases(exercise.reference, calls), key=lambda case: case.expected in (0, 1)
    )
    results = _replayed(exercise.name, [*calls, *small], ask)
    probed = list(zip(results, calls, strict=False))
    if len(probed) < len(calls) or any(
        got is None or call.expected is None for got, call in probed
    ):
        return Diagnosis()
    if all(agree(got, call.expected) for got, call in probed):
        return Diagnosis()  # The fault is not in the results: it changes an argument, say.

    # A small input can break an answer in a second way, which would only distract.
    finite = all(is_finite(got) for got, _ in probed)
    by_hand = [
        (got, case)
        for got, case in zip(results[len(calls) :], small, strict=False)
        if got is not None and (is_finite(got) or not finite)
    ]
    # An exercise with slack accepts conventions that part ways on a few rows.
    evidence = probed if exercise.tolerance > TOLERANCE else probed + by_hand
    right = _right_places(evidence, agree)
    fair = [pair for pair in by_hand if right <= _right_places([pair], agree)]
    if not finite:  # The example should show the NaN that the finding speaks of.
        fair.sort(key=lambda pair: is_finite(pair[0]))
    last_resort = zip(results[len(calls) :], small[:written], strict=False)
    finding = _explained(exercise, evidence, agree)
    return _with_example(exercise, finding, [*fair, *last_resort], agree)


def call_that_stops(exercise: Exercise, ask: Ask) -> str:
    """An example of the author's on which the answer gives no result, so that it can be tried."""
    cases = written_cases(exercise.reference, exercise.examples)
    results = _replayed(exercise.name, cases, ask) if cases else []
    stopped = (case for got, case in zip(results, cases, strict=False) if got is None)
    return next((f"{_example(exercise, case)} Yours stops on that too." for case in stopped), "")


def _example(exercise: Exercise, case: Call) -> str:
    right = brief(case.expected, _ROOM)
    return f"For example, `{exercise.name}({case.code})` should give {right}."


def _right_places(tried: Tried, agree: Agree) -> set[int]:
    """The places in a list at which every result is right. No example may contradict that."""
    lists = [(got, call.expected) for got, call in tried]
    if not all(isinstance(result, list) for pair in lists for result in pair):
        return set()
    if len(lengths := {len(result) for pair in lists for result in pair}) > 1:
        return set()
    return {at for at in range(max(lengths)) if all(agree(a[at], b[at]) for a, b in lists)}


def _with_example(
    exercise: Exercise, finding: Finding | None, by_hand: Tried, agree: Agree
) -> Diagnosis:
    for got, case in by_hand:
        if got is None or agree(got, case.expected):
            continue
        if in_another_order(got, case.expected) and not (finding and finding.name == "reordered"):
            continue  # The question may leave the order open.
        shown = _example(exercise, case)
        if (form := kind(shaped_like(got, case.expected))) != kind(case.expected):
            shown += f" That is {kind(case.expected)}, and yours is {form}."
        if steps := steps_of(exercise.reference, case):
            worked = (f"`{name}` is {', then '.join(map(brief, steps[name]))}" for name in steps)
            shown += f" On the way to that, {'; '.join(worked)}."
        return Diagnosis(finding, shown, f"Yours gives {brief(got, _ROOM)}.")
    return Diagnosis(finding)


def misplaced_inputs(exercise: Exercise, observation: Observation) -> tuple[str, str]:
    """A sentence on arguments that are never used, and one on variables read from the notebook."""
    if not (exercise.probe and isinstance(exercise.reference, FunctionType)):
        return "", ""
    unused, outside = (observation.get(key) for key in ("unused", "outside"))
    ignored = [
        name
        for position, name in enumerate(inspect.getfullargspec(exercise.reference).args)
        if isinstance(unused, list) and position in unused
        if position not in unused_arguments(exercise.reference)
    ]
    borrowed = [
        name
        for name in (outside[:4] if isinstance(outside, list) else [])
        if isinstance(name, str) and name.isidentifier()
    ]
    never = f"`{exercise.name}` never uses the {_listed(ignored, 'or')} that it is given."
    reads = (
        f"`{exercise.name}` reads {_listed(borrowed, 'and')} from the notebook. The check passes "
        "in data of its own, so work from the arguments."
    )
    return never if ignored else "", reads if borrowed else ""


def _listed(names: list[str], joint: str) -> str:
    return f" {joint} ".join(f"`{name}`" for name in names)


def _replayed(name: str, calls: list[Call], ask: Ask) -> list[Any]:
    observation = ask(Trial(name, Replay([call.arguments for call in calls]), 0))
    results = observation.get("result") if isinstance(observation, dict) else None
    try:
        return list(to_plain(results)) if isinstance(results, list) else []
    except NotPlain:
        return []


def _explained(exercise: Exercise, tried: Tried, agree: Agree) -> Finding | None:
    results, calls = zip(*tried, strict=True)
    subject = f"`{exercise.name}`"
    by_place, all_explained = _place_by_place(exercise, tried, agree)
    if all_explained:
        return by_place
    if change := simple_change(results, calls, agree):
        return Finding(change.name, f"The result of {subject} {change.words}")
    if not all(map(is_finite, results)) and all(is_finite(call.expected) for call in calls):
        words = "gives NaN or infinity, where the right result has none"
        return Finding("not_finite", f"{subject} {words}. Print each step, to find the first.")
    if any(kind(got) == kind(True) != kind(call.expected) for got, call in tried):
        words = f"{subject} gives True or False, as a comparison does, and should give"
        return Finding("comparison", f"{words} {kind(calls[0].expected)}.")
    if len(results) > 2 and all(got == results[0] for got in results):
        return Finding("constant", f"{subject} gives the same result for every input tried.")
    # Many slips give 0, so that is no evidence for one of them.
    if (not by_place or by_place.name != "zero") and (
        slip := _matching_mutant(exercise, tried, agree)
    ):
        return Finding(slip.name, f"{subject} {slip.words}.")
    return by_place


def _matching_mutant(exercise: Exercise, tried: Tried, agree: Agree) -> Finding | None:
    # A NaN ends a mutant at once. LAPACK would complain of it on the terminal.
    with quiet(), np.errstate(divide="raise", invalid="raise"):
        # Nearly every mutant falls at its first call, so begin with a quick one that went wrong.
        cost = partial(seconds_for, exercise.reference)
        order = sorted(tried, key=lambda pair: (agree(pair[0], pair[1].expected), cost(pair[1])))
        for finding, mutant in mutants(exercise.reference, tried[0][1].arguments):
            with patiently(mutant):
                if all(agree(got, result_of(mutant, call.arguments)) for got, call in order):
                    # Many slips cancel an argument out, and the results cannot say which it was.
                    if name := _without_effect(mutant, exercise.reference, tried):
                        words = f"gives results that do not change with `{name}`, and should"
                        return Finding("argument_cancels", words)
                    words = f"gives the results of a solution that {finding.words}"
                    return Finding(finding.name, words) if finding.words else None
    return None


def _without_effect(mutant: Function, reference: Function, tried: Tried) -> str | None:
    """An argument whose changes, time after time, move the right result and never the mutant's."""
    calls = [call for _, call in tried]
    for name in calls[0].arguments:
        ignored = 0
        # A result with few possible values often stays put by chance, so borrow from both sides.
        neighbours = [*calls[1:], calls[0], calls[-1], *calls[:-1]]
        for call, other in zip(calls * 2, neighbours, strict=True):
            value = call.arguments[name]
            if isinstance(value, np.ndarray) and value.dtype.kind in "if":
                changed = call.arguments | {name: value + np.resize([1, 0, 3], value.shape)}
            else:
                changed = call.arguments | {name: other.arguments[name]}
            if (right := result_of(reference, changed)) is None:
                continue
            before, after = (result_of(mutant, given) for given in (call.arguments, changed))
            if not same(after, before, TOLERANCE):
                break
            ignored += not same(right, call.expected, TOLERANCE)
        else:
            if ignored > 4:
                return name
    return None


def _place_by_place(exercise: Exercise, tried: Tried, agree: Agree) -> tuple[Finding | None, bool]:
    """For a function that returns a few separate things: what is right and wrong of each."""
    forms = {kind(result).split()[0] for got, call in tried for result in (got, call.expected)}
    if len(forms) > 1 or forms.isdisjoint("234") or not _returns_a_tuple(exercise, tried[0][1]):
        return None, False
    sentences, names = [], []
    for place in range(len(tried[0][0])):
        results = [got[place] for got, _ in tried]
        calls = [Call(call.arguments, call.expected[place]) for _, call in tried]
        words = "is right."
        if not all(agree(got, call.expected) for got, call in zip(results, calls, strict=True)):
            change = simple_change(results, calls, agree) or Finding("", "is wrong.")
            names.append(change.name)
            words = change.words
        sentences.append(f"The {_PLACES[place]} value {words}")
    if not any(names) and len(names) == len(sentences):
        return None, False
    return Finding(next(filter(None, names), _ONE_VALUE_WRONG), " ".join(sentences)), all(names)


def _returns_a_tuple(exercise: Exercise, call: Call) -> bool:
    return bool(result_of(lambda *given: type(exercise.reference(*given)) is tuple, call.arguments))
