"""How often the interval of lesson 17's report holds the truth, and how often its verdict is false.

python -m benchmarks.final_test [REPEATS]    prints the table of docs/teaching-notes/17.md

The steps are the lesson's, with its line as the one candidate.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import course_lib as cl
from benchmarks.verdicts import NOISES, Noise
from course_lib.stats.inputs import Floats
from course_lib.teaching import own_data


class Report(NamedTuple):
    line: Any
    mse_interval: Floats
    beats_baseline: bool


def report(X: Floats, y: Floats, in_time: bool = False) -> Report:
    def splits(n: int) -> list[Any]:
        times = pd.Series(range(n))
        return own_data.splits_in_time(times) if in_time else list(cl.KFold(5).split(times))

    def blocks(rows: Any) -> Any:
        return own_data.blocks_of(pd.DataFrame({"t": rows}), time="t" if in_time else None)

    working, test = splits(len(y))[-1]
    line, folds = cl.Ridge(1, standardize=True), splits(len(working))
    models: list[Any] = [line, own_data.LatestValue() if in_time else cl.Polynomial(0)]
    scores = [cl.cross_validate(model, X[working], y[working], folds) for model in models]
    cv_losses, cv_baseline = (score.residuals**2 for score in scores)
    losses, baseline = (
        (y[test] - m.fit(X[working], y[working]).predict(X[test])) ** 2 for m in models
    )

    def interval(values: Floats, earlier: Floats) -> Floats:
        others = (earlier, blocks(scores[0].folds.rows))
        return own_data.interval(values, blocks(test), others, in_time)

    is_chosen = 1.05 * scores[0].mse < scores[1].mse
    least_gain, _ = interval(baseline - losses, cv_baseline - cv_losses)
    return Report(line, interval(losses, cv_losses), bool(is_chosen and least_gain > 0))


def misses(noise: Noise, n: int, repeats: int) -> tuple[float, float]:
    """How often the fitted line's true MSE lies above the interval, and how often below."""
    found = []
    for rng in np.random.default_rng(0).spawn(repeats):
        x = rng.normal(size=n)
        line, (low, high), _ = report(x, x + noise(rng, n))
        truth = 1 + line.intercept_**2 + (line.coef_[0] - 1) ** 2
        found.append((truth > high, truth < low))
    above, below = np.mean(found, axis=0)
    return above, below


def wins_on_a_walk(n: int, repeats: int, effect: float = 0) -> float:
    """The predictors are time, another walk, and noise that has this `effect` on the target."""
    wins = 0
    for rng in np.random.default_rng(0).spawn(repeats):
        walk, other = rng.normal(size=(2, n)).cumsum(axis=1)
        X = np.column_stack([np.arange(n), other, rng.normal(size=n)])
        wins += report(X, walk + effect * np.sqrt(n) * X[:, 2], in_time=True).beats_baseline
    return wins / repeats


def range_coverage(noise: Noise, n: int, repeats: int) -> float:
    """The share of new rows within the range of the line that is refitted to all the rows."""
    shares = []
    for rng in np.random.default_rng(0).spawn(repeats):
        x = rng.normal(size=n + 1000)
        y = x + noise(rng, len(x))
        working, test = list(cl.KFold(5).split(x[:n]))[-1]
        line = cl.Ridge(1, standardize=True).fit(x[working], y[working])
        margin = own_data.Range.from_errors(y[test] - line.predict(x[test])).margin
        shares.append(np.mean(abs(y[n:] - line.fit(x[:n], y[:n]).predict(x[n:])) <= margin))
    return float(np.mean(shares))


def yes_no_report(n: int, repeats: int, effect: float) -> tuple[float, float]:
    """How often the cost's interval holds the truth, and how often the model is said to win."""
    costs, found = cl.Costs(false_positive=1, false_negative=9), []
    candidates = {"logistic": LogisticRegression()}
    with TemporaryDirectory() as folder:
        for rng in np.random.default_rng(0).spawn(repeats):
            x = rng.normal(size=n + 5000)
            risk = effect * x + rng.logistic(size=len(x))
            rows = pd.DataFrame({"x": x, "y": risk > np.quantile(risk, 0.9)})
            rows[:n].to_csv(file := Path(folder, "rows.csv"), index=False)
            study = own_data.YesNoStudy(file, "y", costs=costs, candidates=candidates)
            verdict = study.final_test()["Verdict"]
            p = study.probabilities(study.chosen, study.working, rows[n:])
            low, high = study.evidence.interval
            found.append((low <= costs(rows["y"][n:], p).mean() <= high, "beats" in verdict))
    covered, wins = np.mean(found, axis=0)
    return covered, wins


def main(repeats: int = 200) -> None:
    sizes = (30, 100, 500)
    print("| Rows in the file | 30 | 100 | 500 |\n|---|---|---|---|")
    for name, effect in {"False win on a random walk": 0, "True win on a walk": 1}.items():
        print(
            f"| {name} | {' | '.join(f'{wins_on_a_walk(n, repeats, effect):.1%}' for n in sizes)} |"
        )
    for name, noise in NOISES.items():
        found = [misses(noise, n, repeats) for n in sizes]
        cells = " | ".join(f"{1 - above - below:.0%} ({above:.0%})" for above, below in found)
        print(f"| Coverage, {name} errors | {cells} |")
    print("\n| Rows in the file | 200 | 1,000 |\n|---|---|---|")
    for name in ("normal", "spiked"):
        cells = " | ".join(f"{range_coverage(NOISES[name], n, repeats):.1%}" for n in (200, 1000))
        print(f"| New rows in the 90% range, {name} errors | {cells} |")
    for name, effect in {"no signal": 0, "a strong signal": 2}.items():
        found = [yes_no_report(n, repeats // 2, effect) for n in (200, 1000)]
        cells = " | ".join(f"{covered:.0%}, {wins:.0%}" for covered, wins in found)
        print(f"| One yes in ten, {name}: coverage of the cost, and wins | {cells} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
