"""Lesson 17: the notebook's own cells, run on tables that it was not written around."""

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib.teaching.own_data import SettingsError
from course_lib.workflow import materials
from tests.lessons import harness

pytestmark = pytest.mark.filterwarnings("error")

OTHER_ANSWERS = {
    "latest_rows": lambda times, count: [
        row for time in sorted(set(times))[-count:] for row in np.where(times == time)[0]
    ],
    "fill_gaps": lambda training, held_out: pd.Series(held_out).fillna(
        pd.Series(training).median()
    ),
    "objections": {"library": "None", "farm": "test_reused", "garage": "column", "clinic": "Split"},
}


def run(file, target, wanted="report final", **settings):
    """The lesson's names, with these settings. With nothing `wanted`, its checks run too."""
    try:
        return harness.run(17, wanted, FILE=file, TARGET=target, **settings)
    finally:
        plt.close("all")  # own_data draws real figures


@pytest.fixture
def saved(tmp_path):
    def save(table):
        table.to_csv(tmp_path / "table.csv", index=False)
        return tmp_path / "table.csv"

    return save


def test_a_linear_model_is_chosen_for_the_penguins():
    assert all("linear" in lesson.chosen for lesson in harness.reruns(17, "chosen", 2))


def test_the_tiny_table_is_prepared_as_the_text_shows():
    tiny = pd.DataFrame({"area": [50, None, 70, 120], "type": ["flat", "flat", "house", "barn"]})
    prepared = cl.Prepared(cl.Ridge(1)).fit(tiny, [200, 180, 310, 260])
    assert list(prepared.feature_names_) == ["area", "type=barn", "type=house"]
    assert prepared.transform(tiny).tolist() == [[50, 0, 0], [70, 0, 0], [70, 0, 1], [120, 1, 0]]


def test_a_semicolon_file_and_a_workbook_give_the_clean_files_report(tmp_path):
    cars = cl.load("auto").iloc[::3]
    cars.to_csv(tmp_path / "clean.csv", index=False)
    text = "Fuel survey\n\n" + cars.to_csv(sep=";", decimal=",", index=False)
    (tmp_path / "semicolons.csv").write_text(text, "utf-8-sig")
    cars.to_excel(tmp_path / "book.xlsx", index=False, startrow=2)
    clean, *others = (
        run(tmp_path / name, "mpg", CATEGORIES=["origin"]).report
        for name in ("clean.csv", "semicolons.csv", "book.xlsx")
    )
    questions = [report.pop("Question") for report in (clean, *others)]
    assert "book.xlsx" in questions[2]
    assert others == [clean, clean]
    assert "beats the baseline" in clean["Verdict"]


def test_groups_stay_whole_and_are_no_predictor(saved):
    concrete = cl.load("concrete").head(300)
    concrete["recipe"] = concrete.groupby(list(concrete.columns[:7])).ngroup()
    found = run(saved(concrete), "compressive_strength", GROUP="recipe")
    recipes = found.working["recipe"]
    assert set(recipes).isdisjoint(found.test["recipe"])
    assert all(set(recipes.iloc[a]).isdisjoint(recipes.iloc[b]) for a, b in found.folds)
    assert "recipe" not in found.predictors


def test_a_file_that_cannot_be_read_leaves_nothing_to_report_on(tmp_path):
    cells = nbformat.read(materials.lesson_notebooks()[17], 4).cells
    reading = next(cell.source for cell in cells if "own_data.read(FILE" in cell.source)
    names = vars(run(cl.data_path("penguins"), "bill_depth_mm")) | {"FILE": tmp_path / "none.csv"}
    with pytest.raises(SettingsError, match=r"none\.csv"):
        exec(reading, names)
    assert not {"table", "rows", "working", "test", "X", "y", "chosen", "predicted"} & set(names)


def test_a_shuffled_series_is_tested_on_its_future_and_its_gaps_are_counted(saved):
    weeks = cl.load("co2").head(400)
    found = run(saved(weeks.sample(frac=1, random_state=0)), "co2", TIME="date")
    dates = found.working["date"]
    assert dates.max() < found.test["date"].min()
    assert all(dates.iloc[a].max() < dates.iloc[b].min() for a, b in found.folds)
    assert f"Dropped {weeks['co2'].isna().sum()} with no co2" in found.report["Rows"]
    assert "the latest value" in found.models


def test_rows_that_share_a_time_are_one_piece_of_evidence():
    report = run(cl.data_path("penguins"), "body_mass_g", TIME="year").report
    assert "no interval" in report["Test RMSE"]
    assert "beats" not in report["Verdict"]


def test_a_leak_is_pointed_out_until_it_is_ignored(saved):
    file = saved(cl.load("bikes").iloc[::50])
    assert "Check" in run(file, "bikers").report
    assert "Check" not in run(file, "bikers", IGNORE=["casual", "registered"]).report


def test_the_test_targets_have_no_say_in_the_choice_or_the_predictions(saved):
    birds = cl.load("penguins").iloc[::3].reset_index(drop=True)
    before = run(saved(birds), "bill_depth_mm")
    birds.loc[before.test.index, "bill_depth_mm"] += 50
    after = run(saved(birds), "bill_depth_mm")
    assert np.array_equal(before.predicted, after.predicted)
    assert after.evidence.interval[0] > 100 * before.evidence.interval[1]


def test_a_small_ragged_table_of_noise_runs_and_claims_nothing(saved):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"cost ($) in $": rng.normal(size=32), "x": rng.normal(size=32)})
    table = table.assign(id=[f"r{n}" for n in range(32)], same=1, empty=np.nan, rare=np.nan)
    table.loc[3, "rare"] = 2.0
    report = run(saved(table), "cost ($) in $").report
    assert "beats" not in report["Verdict"]
    assert "Caution" in report


def test_a_wider_tolerance_settles_for_a_simpler_model(saved):
    file = saved(cl.load("auto").iloc[::2].drop(columns="name"))
    strict, lax = (run(file, "mpg", TOLERANCE=share) for share in (0, 0.9))
    assert strict.chosen == min(strict.scores, key=lambda name: strict.scores[name].mse)
    assert lax.simplest_first.index(lax.chosen) < lax.simplest_first.index(strict.chosen)


@pytest.mark.parametrize(
    ("target", "settings", "cause"),
    [
        ("Body Mass G", {}, "Did you mean 'body_mass_g'"),
        ("species", {}, "must hold numbers"),
        ("body_mass_g", {"IGNORE": "sex"}, "square brackets"),
        ("body_mass_g", {"IGNORE": ["beak"]}, "IGNORE names 'beak'"),
        ("body_mass_g", {"GROUP": ["island", "sex"]}, "name in quotes"),
        ("body_mass_g", {"GROUP": "island"}, "at least 10 different values"),
        ("body_mass_g", {"GROUP": "island", "TIME": "year"}, "not both"),
        ("body_mass_g", {"TIME": "island"}, "dates or numbers"),
        ("year", {"TIME": "year"}, "no other role"),
        ("body_mass_g", {"TOLERANCE": 5}, "0.05 for 5%"),
    ],
)
def test_unsuitable_settings_are_explained(target, settings, cause):
    with pytest.raises(SettingsError, match=cause):
        run(cl.data_path("penguins"), target, "", **settings)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"y": range(20), "x": 1}, "Only 20 rows"),
        ({"y": 1, "x": range(40)}, "nothing to predict"),
        ({"y": [0, 1] * 20, "x": range(40)}, "yes-or-no label.*Optional: a yes-or-no target"),
        (
            {"y": range(40), "x": [f"{n} kg" for n in range(40)]},
            "'x' has numbers stored as text.*IGNORE",
        ),
        ({"y": range(40), "x": ["Oslo", "OSLO"] * 20}, "'Oslo' and 'OSLO'.*alike in the file"),
        ({"y": range(40)}, "No column is left"),
    ],
)
def test_unsuitable_tables_are_explained(saved, columns, cause):
    with pytest.raises(SettingsError, match=cause):
        run(saved(pd.DataFrame(columns)), "y", "")


def test_each_prediction_gets_the_range_that_holds_nine_test_rows_in_ten():
    found = harness.run(17, "reach")
    assert 0.9 <= np.mean(abs(found.actual - found.predicted) <= found.reach.margin) < 0.93


def test_the_yes_or_no_section_needs_nothing_from_the_core():
    found = harness.run(17, "study", FILE="none.csv")
    assert "beats the baseline" in found.study.final_test()["Verdict"]
