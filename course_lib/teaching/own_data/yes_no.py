"""Lesson 17's steps for a target that is yes or no: probabilities first, and then a decision."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from course_lib.stats.display import count
from course_lib.stats.estimator import Model, fitted_copy
from course_lib.stats.inputs import Floats
from course_lib.stats.losses import BY_NAME, Costs
from course_lib.stats.prepared import Prepared
from course_lib.stats.probability import giving_probabilities
from course_lib.stats.splits import Split, StratifiedKFold
from course_lib.stats.validation.cross_validation import cross_validate
from course_lib.teaching.own_data import rows as row_rules
from course_lib.teaching.own_data.evidence import weigh
from course_lib.teaching.own_data.plots import plot_calibration
from course_lib.teaching.own_data.reading import read
from course_lib.teaching.own_data.report import cautions, rounded, with_interval
from course_lib.teaching.own_data.settings import (
    SettingsError,
    check_settings,
    settings_as_arguments,
    yes_rows,
)

FEWEST_OF_EACH = 10
_FEW_IN_TEST = 20
_LOG, _BRIER = BY_NAME["log"], BY_NAME["brier"]


class ShareOfYes:
    """Give every row the share of yes in the `latest` part of the training rows."""

    def __init__(self, latest: float = 1.0) -> None:
        self.latest = latest

    def fit(self, X: Any, y: Any) -> "ShareOfYes":
        seen = np.asarray(y)[-int(np.ceil(self.latest * len(y))) :]
        self.share = (seen.sum() + 0.5) / (len(seen) + 1)  # never 0 or 1, which log loss punishes
        return self

    def predict(self, X: Any) -> Floats:
        return np.full(len(X), self.share)


def usual_candidates() -> dict[str, Any]:
    """The simplest first."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def logistic(C: float) -> Any:
        # scikit-learn 1.10 deprecates C, and takes its inverse as alpha.
        penalty = {"alpha": 1 / C} if "alpha" in LogisticRegression().get_params() else {"C": C}
        return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000, **penalty))

    return {
        "logistic regression with a large penalty": logistic(0.03),
        "logistic regression": logistic(1),
        "boosted trees": HistGradientBoostingClassifier(
            max_depth=3, max_iter=60, l2_regularization=5, early_stopping=False, random_state=0
        ),
    }


class YesNoStudy:
    """Reads a file, locks its test rows away, and chooses a model on the working rows.

    The choice goes by log loss, which rewards probabilities of the right size, and is steadier
    than cost. The threshold follows from `costs` alone. Only `final_test` scores the test rows.
    """

    def __init__(
        self,
        file: str | PathLike[str],
        target: str,
        *,
        costs: Costs,
        yes: Any = None,
        ignore: list[str] | None = None,
        group: str | None = None,
        time: str | None = None,
        categories: list[str] | None = None,
        tolerance: float = 0.01,
        reading: Mapping[str, Any] | None = None,
        candidates: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(costs, Costs):
            raise SettingsError("costs takes cl.Costs(false_positive=..., false_negative=...).")
        self.target, self.costs, self.group, self.time = target, costs, group, time
        ignore, categories = ignore or [], categories or []
        with settings_as_arguments():
            self.table = table = read(file, reading or {})
            check_settings(
                table, target, ignore, categories, group, time, tolerance, is_yes_no=True
            )
        table[categories] = table[categories].astype("category")
        self.predictors = [name for name in table.columns if name not in [target, group, *ignore]]
        self._needed = [name for name in (target, group, time) if name]
        rows = row_rules.cut_to_size(table.dropna(subset=self._needed), self.predictors)
        self.rows = rows.sort_values(time, kind="stable") if time else rows
        self.y = yes_rows(self.rows[target], yes)
        self._check_counts()
        working, test = self._splits(self.rows)[-1]
        self.working, self.test = self.rows.iloc[working], self.rows.iloc[test]
        self._choose(candidates or usual_candidates(), tolerance)

    def __repr__(self) -> str:
        y = self._y(self.working)
        return (
            f"{row_rules.account_for(self.rows, self.table, self._needed)}\n"
            f"Yes is {self._yes_label!r}: {y.mean():.1%} of the {len(y):,} working rows.\n"
            f"Chosen: {self.chosen}. Say yes above a probability of {self._threshold}."
        )

    def columns(self) -> pd.DataFrame:
        """How each column was read, and whether it is a predictor."""
        return row_rules.summarise(self.table, self.predictors)

    def candidates(self) -> pd.DataFrame:
        """The cross-validated errors on the working rows."""
        errors = {name: (self._log_loss[name], each.error) for name, each in self.scores.items()}
        return pd.DataFrame(errors, index=["log loss", "cost per row"]).T

    def plot_calibration(self) -> None:
        """The chosen model's held-out probabilities on the working rows, against what happened."""
        score = self.scores[self.chosen]
        plot_calibration(score.observed - score.residuals, score.observed, self.costs.threshold)

    def final_test(self) -> dict[str, str]:
        """Score the test rows, and give the report's lines by heading."""
        y, pair = self._y(self.test), (self.chosen, self.baseline)
        p = {name: self.probabilities(name, self.working, self.test) for name in pair}
        losses = {name: pd.Series(self.costs(y, p[name])) for name in pair}
        self.evidence = evidence = weigh(
            *pair, losses, self.scores, self.test, self.working, self.group, self.time
        )
        said, guessed = (self.costs.says_yes(p[name]) for name in pair)
        never, always = (rounded(self.costs(y, np.full(len(y), each)).mean()) for each in (0, 1))
        log_loss, baseline_log_loss = (rounded(_LOG(y, p[name]).mean()) for name in pair)
        outcomes = vars(self.costs).values()
        is_idle = self.chosen != self.baseline and np.array_equal(said, guessed)
        brier, baseline_brier = (_BRIER(y, p[name]).mean() for name in pair)
        report = {
            "Question": f"Predict whether {self.target} is {self._yes_label!r} in "
            f"{self.table.attrs['file']}. Predictors used: {len(self.predictors)}.",
            "Rows": row_rules.account_for(self.rows, self.table, self._needed),
            "Split": f"Held out {len(y):,} for one final test: "
            f"{row_rules.split_in_words(self.group, self.time)}.",
            "Choice": f"Took {self.chosen}, out of {len(self.scores)} models, by cross-validated "
            "log loss.",
            "Threshold": f"Say yes above {self._threshold}, which follows from the costs.",
            "Decisions": f"Said yes to {np.sum(said & y):,} of {count(y.sum(), 'real yes row')}, "
            f"and to {np.sum(said & ~y):,} of {count(np.sum(~y), 'real no row')}.",
            "Calibration": f"The probabilities add up to {p[self.chosen].sum():,.1f} yes rows, and "
            f"there were {y.sum():,}. Log loss {log_loss}; the baseline's is {baseline_log_loss}.",
            "Cost per row": with_interval(
                evidence.error, evidence.interval.clip(min(outcomes), max(outcomes))
            ),
            "Baseline": f"{rounded(evidence.baseline_error)} on the same rows, using "
            f"{self.baseline}. Always no costs {never}, and always yes costs {always}.",
            "Verdict": "At these costs, the model made the baseline's decision on every test row."
            if is_idle
            else evidence.verdict,
            "Limits": "This holds for rows like the test rows. It says nothing about causes.",
        } | cautions(brier, baseline_brier, evidence.blocks)
        if (rarer := min(y.sum(), np.sum(~y))) < _FEW_IN_TEST:
            report["Few cases"] = (
                f"The test has only {rarer} of the rarer answer, so a few rows decide its cost."
            )
        return report

    def decide(self, new: pd.DataFrame) -> pd.DataFrame:
        """Each new row's probability and decision, from the chosen model refitted to all rows."""
        if absent := [name for name in self.predictors if name not in new]:
            raise ValueError(f"The new rows lack these columns: {absent}.")
        p = self.probabilities(self.chosen, self.rows, new)
        return pd.DataFrame({"probability": p, "say yes": self.costs.says_yes(p)}, new.index)

    @property
    def _yes_label(self) -> str:
        return str(self.rows.loc[self.y, self.target].iloc[0]).removesuffix(".0")

    @property
    def _threshold(self) -> str:
        return rounded(self.costs.threshold)

    def _y(self, part: pd.DataFrame) -> Any:
        return self.y.loc[part.index].to_numpy()

    def _check_counts(self) -> None:
        yes, no = self.y.sum(), (~self.y).sum()
        if min(yes, no) < FEWEST_OF_EACH:
            raise SettingsError(
                f"Of the rows used, {yes:,} are yes and {no:,} are no. Choosing and testing take "
                f"at least {FEWEST_OF_EACH} of each."
            )

    def _splits(self, part: pd.DataFrame) -> list[Split]:
        y = self._y(part)
        if self.group:
            return row_rules.splits_by_group(part[self.group])
        if self.time:
            return row_rules.splits_in_time(part[self.time])
        # The last split is the test. Of stratified folds, only the middle one rounds its share of
        # yes rows to the nearest, where the others lean up or down.
        splits = list(StratifiedKFold(5).split(y, y))
        return splits[3:] + splits[:3]

    def _choose(self, candidates: Mapping[str, Any], tolerance: float) -> None:
        X, y = self.working[self.predictors], self._y(self.working)
        self.folds = [split for split in self._splits(self.working) if len(set(y[split[0]])) == 2]
        # Early times may lack one answer. But leaving out a group's fold would hide its cases.
        if len(self.folds) < (1 if self.time else len(self._splits(self.working))):
            raise SettingsError(
                f"One of the two answers is found in too few values of {self.group or self.time!r}"
                f"{', or only in the latest' if self.time else ''}, so a model would have to be "
                "fitted without seeing it. Add rows from more groups or times."
            )
        baselines: dict[str, Model] = {"the share of yes": ShareOfYes()}
        if self.time:
            baselines["the recent share of yes"] = ShareOfYes(latest=0.2)
        self.models = baselines | {name: Prepared(model) for name, model in candidates.items()}
        self.scores = {
            name: cross_validate(model, X, y, self.folds, loss=self.costs)
            for name, model in self.models.items()
        }
        self._log_loss = {name: replace(s, loss=_LOG).error for name, s in self.scores.items()}
        self.baseline = min(baselines, key=self._log_loss.__getitem__)
        limit = (1 + tolerance) * min(self._log_loss.values())
        self.chosen = next(n for n in [self.baseline, *candidates] if self._log_loss[n] <= limit)

    def probabilities(self, name: str, training: pd.DataFrame, new: pd.DataFrame) -> Floats:
        """From the model of that name, fitted to some of the study's rows."""
        model = giving_probabilities(self.models[name])
        fitted = fitted_copy(model, training[self.predictors], self._y(training))
        return np.asarray(fitted.predict(new[self.predictors]))
