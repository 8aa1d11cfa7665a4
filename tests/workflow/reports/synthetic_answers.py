"""Model-written answers of a synthetic class to three of a3's tasks, and copies of them.

An honest answer is drawn from a grammar: `{a|b}` is a choice, and as in a real class the earlier
choices are the likelier. A grammar has far fewer phrases than people do, so its answers are alike.
"""

import random
import re
from itertools import combinations

from course_lib.workflow import materials
from course_lib.workflow.reports.shared_answers import shared_answers

_STOCK = (
    "It is too low.",
    "The estimate is too low because she picked the test rows. She should use cross-validation.",
    "Her MSE is too optimistic because she removed the hard trips from the test set.",
    "I think it is because of overfitting, but I am not sure why.",
)
_QUOTE = (
    "{She swaps them with two ordinary training rows, so that the model can learn from them, "
    "refits, and reports the new, much lower test MSE.|What is wrong with her number as an "
    "estimate of the error on future trips is this.}"
)
_DIRECTION = (
    "{Her|The|This|The new|The analyst's} {number|estimate|test MSE|MSE|error|result|score} "
    "{is|will be|is probably|is likely to be|ends up|comes out} {too low|too optimistic|biased "
    "downwards|an underestimate|lower than it should be|smaller than the real error}{.| for future "
    "trips.| compared with new data.| in practice.}",
    "{She|The analyst|This|Doing that} {underestimates|understates|is hiding|will underestimate} "
    "{the|the true|the real|the actual} {error|MSE|prediction error} {on future trips|on new data|"
    "that we will see later|of the model}.",
)
_REASON = (
    "{This is because|That is because|The problem is that|The reason is that|Basically,|Here} she "
    "{moved|removed|took|swapped|got rid of} {the|the two|both|those} {hard|difficult|unusual|"
    "worst|extreme|high energy} {trips|rows|points|cases} {out of the test set|from the test data|"
    "into training|from testing} {after seeing the errors|after looking at the results|on purpose|"
    "because they were badly predicted|by hand}.",
    "{The test set|Her test data|The held-out sample|What is left} {is no longer|is not|stops "
    "being|cannot be called} {representative|random|a fair sample|typical}{, since|, because|, as|"
    " and} {future|new|real|later} {trips|journeys|data} {will|can|would|may} {also|still|"
    "sometimes} {include|contain|have} {outliers|unusual cases|such trips|high energy use}.",
    "{You|We|One} {should not|must not|cannot|should never} {change|choose|edit|redo} the {split|"
    "test set|test rows} {based on|after seeing|using|because of} {the results|the errors|the "
    "outcome|the score}{.|, that is cheating.|, which is a kind of leakage.|"
    ", it is cherry picking.}",
)
_REMEDY = (
    "{She should have|Instead she could have|It would be better to have|A proper analysis would "
    "have} {used|tried|done|gone for} {a stratified split|cross-validation|stratification|k-fold "
    "CV|leave-one-out} {so that|so|which means|to make sure} {both sets|train and test|all folds|"
    "the two sides} {get|have|contain|see} {some|a share of the|a few|their part of the} {rare|"
    "unusual|extreme|odd} {trips|cases|rows|ones}.",
    "{A better|The right|One|A fair} {way|approach|option|fix} {is|would be} to {stratify|cross-"
    "validate|fix the split|collect more data|keep them in} {first|in advance|before fitting|from "
    "the start}{.| and report that.| and accept the higher error.| and mention the outliers.}",
)
_ASIDES = (
    "{It is|This is|To me it is|That feels} {like|a bit like|the same as} {taking|deleting|"
    "skipping} the {hardest|difficult|last} questions {from|in|on} {an exam|a test|a quiz}.",
    "The {model|fit|curve} {itself|probably|really} {has not|did not|may not have} {improved|"
    "changed much|got any better}{.|, only the test did.| at all.}",
    "{Both|The two|These} {trips|points|values} {were|are} {recorded correctly|real|not mistakes|"
    "valid}, so {she cannot just ignore them|they count|deleting them is wrong too|"
    "they belong there}.",
    "{With|Given|Because of} {only 60 trips|so few rows|such a small sample}, {one split|any "
    "holdout|a single test} is {noisy|mostly luck|unreliable} {anyway|to begin with|in any case}.",
)
_OUT_OF_FOLD = """def out_of_fold(degree, x, y, fold):
{|    # one fit for each fold\n|    x, y = np.asarray(x), np.asarray(y)\n|    # my code\n}\
    OUT = {np.zeros(len(y))|np.empty(len(y))|np.zeros_like(y, dtype=float)|np.zeros(y.shape)|\
np.full(len(x), np.nan)|np.zeros(x.shape[0])}
    for KEY in {np.unique(fold)|set(fold)|range(max(fold) + 1)|range(fold.max() + 1)|\
sorted(set(fold))}:
{        TEST = fold == KEY\n        TRAIN = {~TEST|fold != KEY|np.logical_not(TEST)}|\
        TRAIN = fold != KEY\n        TEST = {fold == KEY|~TRAIN}|\
        TEST = np.where(fold == KEY)[0]\n        TRAIN = np.where(fold != KEY)[0]|\
        TRAIN, TEST = fold != KEY, fold == KEY|\
        TEST = [i for i in range(len(y)) if fold[i] == KEY]
        TRAIN = [i for i in range(len(y)) if {fold[i] != KEY|i not in TEST}]}
{        FIT = cl.Polynomial(degree).fit(x[TRAIN], y[TRAIN])|\
        FIT = cl.Polynomial({degree|degree=degree})\n        FIT.fit(x[TRAIN], y[TRAIN])|\
        x_train, y_train = x[TRAIN], y[TRAIN]
        FIT = cl.Polynomial(degree).fit(x_train, y_train)}
{        OUT[TEST] = FIT.predict(x[TEST])|        p = FIT.predict(x[TEST])\n        OUT[TEST] = p}
    return {OUT|np.array(OUT)}"""
_OVERALL_RMSE = """\
{overall_rmse = {np.sqrt(np.sum(fold_sizes * fold_rmse**2) / {np.sum(fold_sizes)|\
fold_sizes.sum()|60})|np.sqrt(np.average(fold_rmse**2, weights=fold_sizes))|np.mean(fold_rmse)}|\
OUT = {fold_rmse**2 * fold_sizes|fold_sizes * np.square(fold_rmse)}
overall_rmse = {np.sqrt(OUT.sum() / fold_sizes.sum())|(sum(OUT) / sum(fold_sizes)) ** 0.5}|\
OUT = 0\nfor KEY in range(len({fold_sizes|fold_rmse})):
    OUT += fold_sizes[KEY] * fold_rmse[KEY] ** 2\noverall_rmse = np.sqrt(OUT / sum(fold_sizes))}"""
_NAMES = {
    "OUT": "{predictions|preds|out|result|y_pred|oof|yhat|res}",
    "KEY": "{k|f|j|number|fold_id}",
    "TEST": "{test|mask|test_idx|held_out|val|is_test}",
    "TRAIN": "{train|train_idx|rest|tr|train_mask}",
    "FIT": "{model|m|fit|poly|reg}",
}
# Right, but as nobody else would write them.
UNUSUAL_CODE = (
    """def out_of_fold(degree, x, y, fold):
    bag = {}
    todo = list(dict.fromkeys(fold.tolist()))
    while len(todo) > 0:
        cur = todo.pop(-1)
        keep = np.array([int(v) != cur for v in fold], dtype=bool)
        bag[cur] = cl.Polynomial(degree).fit(np.compress(keep, x), np.compress(keep, y))
    return np.array([bag[int(v)].predict(x[pos : pos + 1])[0] for pos, v in enumerate(fold)])""",
    """def out_of_fold(degree, x, y, fold):
    order = np.argsort(fold, kind="stable")
    chunks = np.split(order, np.cumsum(np.bincount(fold))[:-1])
    got = []
    for chunk in filter(len, chunks):
        coefs = np.polyfit(np.delete(x, chunk), np.delete(y, chunk), degree)
        got = got + list(np.polyval(coefs, x[chunk]))
    return np.array(got)[np.argsort(order)]""",
    """def out_of_fold(degree, x, y, fold):
    def one(row):
        others = tuple(zip(*[(a, b) for a, b, c in zip(x, y, fold) if not c == fold[row]]))
        fitted = cl.Polynomial(degree).fit(np.array(others[0]), np.array(others[1]))
        return float(fitted.predict(np.array([x[row]]))[0])
    return np.fromiter(map(one, range(len(fold))), float)""",
)
CODE_TASKS = {"out_of_fold", "overall_rmse"}


def _drawn(grammar, chance):
    def choose(found):
        options = found[1].split("|")
        return chance.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]

    while "{" in grammar:
        grammar = re.sub(r"\{([^{}]*)\}", choose, grammar)
    return grammar


def written(chance):
    reasons = chance.sample(_REASON, chance.choice([1, 1, 2]))
    quote = [_QUOTE] if chance.random() < 0.15 else []
    parts = [*quote, chance.choice(_DIRECTION), *reasons, chance.choice(_REMEDY)]
    if chance.random() < 0.4:
        parts.insert(chance.randrange(1, len(parts) + 1), chance.choice(_ASIDES))
    words, slips = _drawn(" ".join(parts), chance).split(), chance.choice([0, 0, 1, 2])
    for place in chance.sample(range(len(words)), slips):
        missed = chance.randrange(len(words[place]))
        words[place] = words[place][:missed] + words[place][missed + 1 :]
    return " ".join(words)


def _code(grammar, chance):
    for name, choices in _NAMES.items():
        grammar = grammar.replace(name, _drawn(choices, chance))
    return _drawn(grammar, chance)


def honest_class(size, seed):
    """By task, then by student."""
    chance, students = random.Random(seed), [f"synthetic-{n:04}" for n in range(size)]
    return {
        "hand_picking": {
            s: chance.choice(_STOCK) if chance.random() < 0.2 else written(chance) for s in students
        },
        "out_of_fold": {s: _code(_OUT_OF_FOLD, chance) for s in students},
        "overall_rmse": {s: _code(_OVERALL_RMSE, chance) for s in students},
    }


def reworded(text, chance, share=0.1):
    """With this share of the words dropped or changed, and the last sentence put first."""
    *others, last = text.split(". ")
    words = ". ".join([last.rstrip("."), *others]).split()
    for place in chance.sample(range(len(words)), round(share * len(words))):
        words[place] = chance.choice(["", "really", "quite", words[place] + "s"])
    return " ".join(filter(None, words))


def renamed(code):
    names = "bag|todo|cur|keep|pos|order|chunks?|got|coefs|one|row|others|fitted"
    code = re.sub(rf"\b({names})\b", lambda found: f"my_{found[1][::-1]}", code)
    return code.replace(":\n", ":\n    # predict each fold\n", 1)


def add_copies(answers, seed, written_pairs=10):
    """Have some students copy others. Returns each task and pair."""
    chance = random.Random(f"copies {seed}")
    students = iter(chance.sample(list(answers["hand_picking"]), 2 * written_pairs + 6))
    texts = [written(chance) for _ in range(written_pairs)]
    copies = [("hand_picking", text, reworded(text, chance)) for text in texts]
    copies += [("out_of_fold", code, renamed(code)) for code in UNUSUAL_CODE]
    pairs = set()
    for task, *versions in copies:
        pair = next(students), next(students)
        answers[task].update(zip(pair, versions, strict=True))
        pairs.add((task, *sorted(pair)))
    return pairs


def pairs_shown(answers, teams=None):
    sources = (materials.ASSIGNMENT_SOURCES / "a3_cross_validation").glob("*.ipynb")
    return {
        (answer.task, *pair)
        for students, shared in shared_answers(answers, CODE_TASKS, sources, teams or {})
        for answer in shared
        for pair in combinations(students, 2)
    }
