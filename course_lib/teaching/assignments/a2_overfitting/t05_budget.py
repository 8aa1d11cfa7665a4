"""Which improvement to buy. The forms differ in the three on offer, and in how error is stated."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.teaching.assignments.family import Choices
from course_lib.teaching.task import Task

MEASURES = {
    "plain": "the **reducible** error, in\nMPa²,",
    "percent": "the **reducible** error,\nas a **percentage of the true error**,",
    "floors": "the **reducible** error,\nas a **multiple of the noise floor**,",
    "root": "the **square root** of the\n**reducible** error, in MPa,",
}
CLEANING = {
    2: "leave the chipped tiles out of the log",
    1: "add one amount to the strength of every chipped tile in the log: the mean strength of the "
    "log's unchipped tiles minus that of its chipped ones",
    3: "replace the strength of every chipped tile in the log with the mean strength of the log's "
    "unchipped tiles",
}
EXTENDING = {
    2: "the\n  whole archive together, chipped tiles and all",
    1: "the\n  archive's **first 200** tiles together, chipped tiles and all",
    3: "the\n  archive's **unchipped** tiles together (`archive.chipped` marks the others)",
}
FORMULAS = {
    "plain": "true error − σ²",
    "percent": "100 × (true error − σ²) / true error",
    "floors": "(true error − σ²) / σ²",
    "root": "√(true error − σ²)",
}
TYPED_UP = {
    2: "all of the archive's",
    1: "the archive's first 200",
    3: "the archive's unchipped",
}


class Form(Choices):
    degree: int = 2  # Each degree comes with its own ways to clean and to extend.
    measure: str = "plain"


FORMS = [
    Form(degree=degree, measure=measure)
    for degree in (1, 3)
    for measure in ("percent", "floors", "root")
]


def question(form: Form) -> str:
    return f"""
## Task 5: spend the budget (4 points)

The model for the old kiln is a polynomial of **degree {form.degree}**, fitted to all the tiles in its recent log:
`log.hours` and `log.strength`. Some tiles were chipped on the way to the test, and read too weak; `log.chipped`
is `True` for those. There is money for exactly **one** improvement:

- `"clean"`: {CLEANING[form.degree]}. Keep degree {form.degree}.
- `"bend"`: raise the degree to {form.degree + 2}. Keep the whole log.
- `"extend"`: type up the paper archive (`archive.hours`, `archive.strength`) and train on the whole log and {EXTENDING[form.degree]}. Keep degree {form.degree}. `np.concatenate([a, b])` joins two arrays.

You may consult the simulator: `kiln.true_mse(model)` is a fitted model's true error on undamaged tiles, and
`kiln.noise_sd` is σ.

Make a dictionary `budget`. Under `"now"`, `"clean"`, `"bend"` and `"extend"`, give {MEASURES[form.measure]} of the present model and of the model after each improvement. Do not round. Under `"buy"`, give the name of
the improvement that leaves the least. The name counts only if that improvement's number is right too.
"""


def solution(form: Form, kiln: Any, log: Any, archive: Any) -> Any:
    def reducible(degree: Any, x: Any, y: Any) -> Any:
        true_error, floor = kiln.true_mse(cl.Polynomial(degree).fit(x, y)), kiln.noise_sd**2
        if form.measure == "percent":
            return 100 * (true_error - floor) / true_error
        if form.measure == "floors":
            return (true_error - floor) / floor
        if form.measure == "root":
            return np.sqrt(true_error - floor)
        return true_error - floor

    sound = ~log.chipped
    if form.degree == 1:
        loss = log.strength[sound].mean() - log.strength[log.chipped].mean()
        cleaned = log.hours, log.strength + loss * log.chipped
        typed_up = np.arange(200)
    elif form.degree == 3:
        cleaned = log.hours, np.where(sound, log.strength, log.strength[sound].mean())
        typed_up = ~archive.chipped
    else:
        cleaned = log.hours[sound], log.strength[sound]
        typed_up = np.arange(len(archive.hours))
    all_hours = np.concatenate([log.hours, archive.hours[typed_up]])
    all_strength = np.concatenate([log.strength, archive.strength[typed_up]])
    after = {
        "clean": reducible(form.degree, *cleaned),
        "bend": reducible(form.degree + 2, log.hours, log.strength),
        "extend": reducible(form.degree, all_hours, all_strength),
    }
    now = reducible(form.degree, log.hours, log.strength)
    return after | {"now": now, "buy": min(after, key=lambda name: after[name])}


def visible(form: Form) -> Task:
    return Task(
        "budget",
        points=4,
        form={
            "now": float,
            "clean": float,
            "bend": float,
            "extend": float,
            "buy": ("clean", "bend", "extend"),
        },
    )


def hidden(form: Form, student_id: str) -> cl.Exercise:
    from course_lib.data.variants import a2
    from course_lib.teaching.plain import part

    kiln, log, archive = a2.old_kiln(student_id)
    recent, old = (np.array([batch.hours, batch.strength]) for batch in (log, archive))
    cleaned = recent[:, ~log.chipped]
    if form.private:
        usual, cleaned = cleaned[1].mean(), recent.copy()
    if form.degree == 1:
        cleaned[1, log.chipped] += usual - cleaned[1, log.chipped].mean()
        old = old[:, :200]
    elif form.degree == 3:
        cleaned[1, log.chipped] = usual
        old = old[:, ~archive.chipped]
    plans = {
        "now": (form.degree, recent),
        "clean": (form.degree, cleaned),
        "bend": (form.degree + 2, recent),
        "extend": (form.degree, np.hstack([recent, old])),
    }

    def measured(error: Any, floor: Any) -> Any:
        if floor is None:
            return error
        if form.measure == "percent":
            return 100 - 100 * floor / error
        if form.measure == "floors":
            return error / floor - 1
        if form.measure == "root":
            return (error - floor) ** 0.5
        return error - floor

    def report(floor: Any = kiln.noise_sd**2, **changed: Any) -> Any:
        errors = {
            name: measured(kiln.true_mse(cl.Polynomial(degree).fit(*rows)), floor)
            for name, (degree, rows) in (plans | changed).items()
        }
        return errors | {"buy": min(["clean", "bend", "extend"], key=lambda name: errors[name])}

    def reference() -> Any:
        return report()

    def floor_left_in() -> Any:
        return report(floor=None)

    def floor_not_squared() -> Any:
        return report(floor=kiln.noise_sd)

    def archive_alone() -> Any:
        return report(extend=(form.degree, old))

    def cleaned_before_bending() -> Any:
        return report(bend=(form.degree + 2, cleaned))

    def by_part(result: Any) -> Any:
        # A name is easy to guess, so it counts only with its number.
        bought = part(result, "buy")
        together = [bought, part(result, str(bought))]
        return {name: part(result, name) for name in plans} | {"buy, with its number": together}

    def working() -> Any:
        # Degree 0 is no part of the answer, so it can show the last step in full.
        flat = kiln.true_mse(cl.Polynomial(0).fit(*recent))
        return {
            "tiles fitted for now, clean, bend and extend": [
                len(rows.T) for _, rows in plans.values()
            ],
            "their mean strengths": [rows[1].mean() for _, rows in plans.values()],
            "the four models' predictions at 8 hours": [
                cl.Polynomial(degree).fit(*rows).predict([8])[0] for degree, rows in plans.values()
            ],
            "σ²": kiln.noise_sd**2,
            "as a trial, the true error of degree 0 on the whole log": flat,
            "the number to report for that trial": measured(flat, kiln.noise_sd**2),
        }

    return cl.Exercise(
        name="budget",
        reference=reference,
        exact=True,
        working=working,
        properties=by_part,
        section="Lesson 06: Reducible error",
        clues={
            "now": f"It should be {FORMULAS[form.measure]}, where the true error is "
            f"`kiln.true_mse` of degree {form.degree} fitted to the whole log, as it was given.",
            "clean": f"It should be {FORMULAS[form.measure]} for degree {form.degree}, after one "
            f"change: {CLEANING[form.degree]}.",
            "bend": f"It should be {FORMULAS[form.measure]} for degree {form.degree + 2}, fitted "
            "to the whole log as it was given.",
            "extend": f"It should be {FORMULAS[form.measure]} for degree {form.degree}, fitted to "
            f"the whole log as it was given, joined to {TYPED_UP[form.degree]} tiles.",
            "buy, with its number": "This point needs the improvement with the lowest of the "
            "three right numbers, and that number.",
        },
        mistakes=[
            cl.Mistake(
                floor_left_in,
                "These are true errors. The reducible part is what lies above the noise floor.",
                section="Lesson 06: A first attempt",
                credit=0.6,
            ),
            cl.Mistake(
                floor_not_squared,
                "This takes σ for the noise floor, which is σ².",
                section="Lesson 06: A first attempt",
                credit=0.6,
            ),
            cl.Mistake(
                archive_alone,
                "The number for “extend” matches a fit to the archive's tiles without the log. "
                f"Fit to the whole log, as it was given, and {TYPED_UP[form.degree]} tiles.",
                credit=0.6,
            ),
            cl.Mistake(
                cleaned_before_bending,
                "The number for “bend” matches a fit to the cleaned log. Each improvement starts "
                "from the log as it was given, so clean a copy.",
                credit=0.6,
            ),
        ],
    )
