"""From a file with a yes/no target to a report."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, log_loss
from sklearn.model_selection import cross_val_predict

import course_lib as cl
from course_lib.teaching.own_data import SettingsError, YesNoStudy

pytestmark = pytest.mark.filterwarnings("error")
COSTS = cl.Costs(false_positive=1, false_negative=4)


def customers(n=400, effect=2.5, seed=0):
    rng = np.random.default_rng(seed)
    calls, age = rng.normal(size=(2, n)).round(2)
    left = effect * calls + rng.logistic(size=n) > 2
    return pd.DataFrame({"calls": calls, "age": age, "left": left.astype(int)})


@pytest.fixture
def study(tmp_path):
    def of(table, **settings):
        table.to_csv(tmp_path / "table.csv", index=False)
        usual = {"costs": COSTS, "candidates": {"logistic": LogisticRegression()}}
        return YesNoStudy(tmp_path / "table.csv", "left", **usual | settings)

    return of


def test_the_reports_numbers_are_those_of_scikit_learn(study):
    found = study(customers())
    X, y, test = found.working[["calls", "age"]], found.working["left"], found.test
    held_out = cross_val_predict(LogisticRegression(), X, y, cv=found.folds, method="predict_proba")
    assert found.candidates().loc["logistic", "log loss"] == pytest.approx(log_loss(y, held_out))
    p = LogisticRegression().fit(X, y).predict_proba(test[["calls", "age"]])[:, 1]
    (tn, fp), (fn, tp) = confusion_matrix(test["left"], p > 0.2)
    report = found.final_test()
    assert found.evidence.error == pytest.approx((fp + 4 * fn) / len(test))
    assert f"{tp} of {tp + fn} real yes rows, and to {fp} of {fp + tn} real" in report["Decisions"]
    assert f"Always no costs {4 * (tp + fn) / len(test):.3g}," in report["Baseline"]
    assert "beats the baseline" in report["Verdict"]
    decided = found.decide(pd.DataFrame({"age": [0, 0], "other": "x", "calls": [-2, 0.6]}))
    assert decided["say yes"].tolist() == [False, True]
    assert decided["probability"].max() < 0.5
    found.plot_calibration()
    plt.close("all")


@pytest.mark.parametrize(
    ("no", "yes", "named"),
    [
        (["No", "no", "N"], ["YES", "y", "Yes"], None),
        (["FALSE"], ["TRUE"], "yes"),
        (["stayed", "Stayed"], ["gone", "GONE"], "Gone"),
        ([2], [1], 1),
        ([1], [2], "2"),
        ([1], [0], 0),
    ],
)
def test_every_spelling_gives_the_same_report(study, no, yes, named):
    table = customers(150)
    clean = study(table).final_test()
    spelt = np.where(table["left"], np.resize(yes, 150), np.resize(no, 150))
    report = study(table.assign(left=spelt), yes=named).final_test()
    assert report | {"Question": ""} == clean | {"Question": ""}


def test_the_test_rows_have_no_say_in_the_choice_and_come_last_in_time(study):
    table = customers().assign(day=np.random.default_rng(0).permutation(400))
    before = study(table, time="day")
    assert before.working["day"].max() < before.test["day"].min()
    table.loc[before.test.index, "left"] = 1 - table["left"]
    after = study(table, time="day")
    assert after.candidates().equals(before.candidates())
    assert "the recent share of yes" in after.candidates().index
    assert "beats" not in after.final_test()["Verdict"]


def test_groups_stay_whole_so_that_remembering_one_is_no_use(study):
    table = customers(60, effect=0).assign(shop=range(60), left=[0, 0, 1] * 20)
    found = study(table.loc[table.index.repeat(5)], group="shop", candidates=None)
    assert set(found.working["shop"]).isdisjoint(found.test["shop"])
    assert "beats" not in found.final_test()["Verdict"]


def test_a_leak_and_a_thin_test_are_pointed_out(study):
    table = customers(200)
    report = study(table.assign(refund=50 * table["left"])).final_test()
    assert {"Check", "Few cases"} <= set(report)


def test_costs_that_leave_no_choice_are_said_to(study):
    costs = cl.Costs(false_positive=1, false_negative=1e9)
    assert "baseline's decision on every" in study(customers(), costs=costs).final_test()["Verdict"]


@pytest.mark.parametrize(
    ("left", "settings", "cause"),
    [
        (["stayed", "gone"] * 30, {}, "yes='stayed' or yes='gone'"),
        ([1, 2] * 30, {}, "yes=1 or yes=2"),
        (["stayed", "gone"] * 30, {"yes": "left"}, "cannot be 'left'"),
        (["yes", "no", "maybe"] * 20, {}, "has 3, such as.*maybe.*reading={"),
        (["yes", "Y"] * 30, {}, "same in every row"),
        ([1] * 4 + [0] * 56, {}, "4 are yes and 56 are no"),
        ([0] * 48 + [1] * 12, {"time": "day"}, "only in the latest"),
        ([0, 1] * 30, {"costs": (1, 4)}, "cl.Costs"),
        ([0, 1] * 30, {"ignore": "day"}, "^ignore needs square brackets"),
        ([0, 1] * 30, {"group": "TIME"}, "^group names 'TIME'"),
    ],
)
def test_what_cannot_be_studied_is_explained(study, left, settings, cause):
    with pytest.raises(SettingsError, match=cause):
        study(customers(60).assign(left=left, day=range(60)), **settings)


def test_the_test_rows_lean_towards_neither_answer(study):
    extra = []
    for yes in range(10, 15):
        table = pd.DataFrame({"calls": np.arange(30) % 7, "left": np.arange(30) < yes})
        extra.append(study(table).test["left"].mean() - yes / 30)
    assert np.mean(extra) == pytest.approx(0, abs=1e-9)
