"""Why an answer gave no result: data where the answer runs, and words where it is judged."""

import re
import traceback
from dataclasses import dataclass
from types import FunctionType
from typing import Any

LONGEST_MESSAGE = 1_000
WORDING = {
    "not a function": "`{name}` should be a function, written with `def`.",
    "no return": (
        "`{name}` gives back `None`. Does it always reach a `return`, and with a value? Printing "
        "is not returning. If it returns a variable that starts as `None`, is that ever replaced?"
    ),
    "uses library": (
        "This hands the work to the library's `{detail}`. Write the steps yourself here."
    ),
    "not plain": "The check needs numbers or text, and `{name}` gave {detail}.",
    "crash": "{advice}\n`{name}` stopped{where} with {cause}",
    "uncallable": (
        "The check could not call `{name}`, or could not use what it returned. Compare its "
        "arguments and its result with the task. Python said: {cause}"
    ),
}
# What Python and NumPy say of the commonest slips, and what the slip usually is.
ADVICE = {
    r"bitwise_xor|for \^": "In Python a power is `**`, not `^`.",
    r"multiply sequence|(operand type.*|between instances of.*)'list'": (
        "A list does no arithmetic. Wrap it in `np.array(...)` first."
    ),
    r"'(numpy\.)?float(64)?' object cannot be interpreted as an integer|indices must be integers": (
        "A count or a position must be a whole number. If it comes of a division, use `//`. To "
        "pick rows by their values, use a mask."
    ),
    r"'(numpy\.\w+|float|int)' object is not callable": (
        "Round brackets call a function. Multiplying needs `*`, and picking rows needs `[ ]`."
    ),
    r"'numpy.ndarray' object has no attribute 'append'": (
        "An array cannot grow. Turn it into a list first, with `list(...)`."
    ),
    r"'numpy.ndarray' object has no attribute": (
        "This is a NumPy array, which lacks the methods of lists and of pandas."
    ),
    r"(operand type|between instances of).*'CrossValidation'": (
        "`cross_validate` gives a whole result. Its error is `.mse`."
    ),
    r"(operand type|between instances of).*method'": "A call such as `.mean()` needs its brackets.",
    r"could not be broadcast|matmul: Input operand|array dimensions .* must match|not aligned": (
        "Two arrays differ in length or shape. Print the `.shape` of each, to see which is not "
        "what you meant."
    ),
    r"zero-size array|(argm..|m..\(\)) .*empty|X is empty": (
        "An array here is empty. Print whatever picks its rows: a slice, a mask or a list."
    ),
    r"is out of bounds for axis|list index out of range": (
        "A position is past the end. Positions run from 0 to one less than the length."
    ),
    r"invalid index to scalar": "One number has no positions. A slice needs a `:` in its brackets.",
    r"'int' object is not iterable": "To loop a number of times, use `range(...)`.",
    r"division by zero": "A divisor is 0. If it is a total, did the loop that adds to it run?",
    r"cannot reshape array": "The rows do not always divide exactly. Cut off the spare ones first.",
    r"name '\w+' is not defined": "A name is misspelt, or its cell has not been run.",
    r"truth value of an array": (
        "`if`, `and` and `a < x < b` take one value. Pick rows with a mask, as in `y[x > 0]`. "
        "Combine masks with `&` and `|`, as in `(a < x) & (x < b)`."
    ),
    r"bitwise_(and|or)": (
        "`&` and `|` join masks. Put each comparison in its own brackets, as in "
        "`(x > 0) & (y == 1)`."
    ),
    r"Invalid parameter '\w+' for estimator Pipeline": (
        "In a pipeline, a setting's name is the step's name, two underscores, and the setting, as "
        "in `model__max_depth`."
    ),
    r"Input X contains NaN": (
        "Blanks reached a step that needs numbers. Fill them first. A column transformer's entries "
        "each get the raw columns, so two steps in turn need a pipeline."
    ),
    r"has a missing value": "A value here is NaN, as is 0/0 or the mean of no rows.",
    r"too many indices": "A comma in `[ ]` asks for a row and a column. A slice needs a `:`.",
    r"'NoneType'": (
        "A value here is `None`. Methods that work in place, such as `shuffle`, `sort` and "
        "`append`, give back `None`, as does a function with no `return`."
    ),
    r"^\w+ (is empty|must hold one number per row)": (
        "A function that you called refused what it was given. Below, it uses its own name for "
        "that argument, which may not be yours. Print what you pass to it."
    ),
    r"inhomogeneous shape": (
        "Pieces of different lengths make no table. Join them end to end with `np.concatenate`."
    ),
    r"could not convert string to float": (
        "Text has reached a step that needs numbers. Encode it first, or leave its column out."
    ),
    r"numbers of rows differ|was fitted on \d+ column|inconsistent numbers of samples": (
        "A function that you called was given rows or columns that do not match. Print the "
        "`.shape` of what you pass to it."
    ),
    r"^KeyError\n['\"]": (
        "No column or key has this name. Check its spelling, and put no quotes around a variable."
    ),
}


@dataclass(frozen=True)
class Problem:
    kind: str  # A key of WORDING.
    detail: str = ""  # The forbidden name, or what could not be made plain.
    error: str = ""  # The exception's class.
    message: str = ""
    line: str = ""  # The last of the learner's own lines to run.
    module: str = ""  # The one that could not be imported.
    advice: str = ""

    @classmethod
    def read(cls, sent: Any) -> "Problem":
        """From a trial's report, which may be forged: only text is taken, and never the advice."""
        fields = sent if isinstance(sent, dict) else {}

        def text(key: str) -> str:
            value = fields.get(key)
            kept = value[:LONGEST_MESSAGE] if isinstance(value, str) else ""
            return kept.encode(errors="replace").decode()

        said = f"{text('error')}\n{text('message')}"
        advice = (words for sign, words in ADVICE.items() if re.search(sign, said, re.MULTILINE))
        keys = ("kind", "detail", "error", "message", "line", "module")
        return cls(**{key: text(key) for key in keys}, advice=next(advice, ""))

    def in_words(self, name: str) -> str:
        wording = WORDING.get(self.kind, "`{name}` gave no result.")
        where = f" at `{self.line[:120]}`" if self.line and "`" not in self.line else ""
        cause = f"{self.error}: {self.message}" if self.message else self.error
        return wording.format(name=name, where=where, cause=cause, **vars(self)).strip()


def crash(error: BaseException, answer: list[FunctionType]) -> Problem:
    """`answer` holds the learner's functions. No frame of the library or the probe is quoted."""
    codes = {function.__code__ for function in answer}
    steps = traceback.walk_tb(error.__traceback__)
    own = traceback.StackSummary.extract(step for step in steps if step[0].f_code in codes)
    return Problem(
        "crash" if own else "uncallable",
        error=type(error).__name__,
        message=message_of(error),
        line=own[-1].line or "" if own else "",
        module=error.name or "" if isinstance(error, ModuleNotFoundError) else "",
    )


def message_of(error: BaseException) -> str:
    """All that an error says, with its notes, even if its own `__str__` fails."""
    said = traceback.TracebackException(type(error), error, None)
    message = str(error.msg if isinstance(error, SyntaxError) else said)
    notes = getattr(error, "__notes__", None)
    parts = [message[: LONGEST_MESSAGE // 2], *(notes if isinstance(notes, list) else ())]
    return "\n".join(part for part in parts if isinstance(part, str)).strip()[:LONGEST_MESSAGE]
