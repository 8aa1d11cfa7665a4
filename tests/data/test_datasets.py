from pathlib import Path

import numpy as np
import pytest

from course_lib.data.datasets import NAMES, load


def test_auto_is_complete_and_sorted_by_year():
    auto = load("auto")
    assert len(auto.dropna()) == 392
    assert auto.year.is_monotonic_increasing
    # An Introduction to Statistical Learning, chapter 3.
    assert np.polyfit(auto.horsepower, auto.mpg, 1) == pytest.approx([-0.1578, 39.9359], abs=1e-4)


def test_bikers_are_casual_plus_registered():
    bikes = load("bikes")
    assert len(bikes) == 8645
    assert (bikes.casual + bikes.registered == bikes.bikers).all()


def test_concrete_has_427_recipes():
    concrete = load("concrete")
    assert (len(concrete), len(concrete.iloc[:, :7].drop_duplicates())) == (1030, 427)


def test_penguins_have_11_incomplete_rows():
    assert (len(load("penguins")), len(load("penguins").dropna())) == (344, 333)


def test_sunspots_give_the_known_autoregression():
    sunspots = load("sunspots")
    assert sunspots.YEAR.tolist() == list(range(1700, 2009))
    y = sunspots.SUNACTIVITY.to_numpy()
    fit = np.linalg.lstsq(np.column_stack([np.ones(307), y[1:-1], y[:-2]]), y[2:])[0]
    assert fit == pytest.approx([14.9071483366, 1.3918052478, -0.6902869280], abs=1e-9)


def test_co2_is_weekly_with_59_blanks():
    co2 = load("co2")
    assert set(co2.date.diff().dropna().dt.days) == {7}
    assert co2.co2.isna().sum() == 59


def test_the_nile_drops_after_1898():
    flow = load("nile").set_index("year").volume

    def scatter(year):
        return sum(part.var(ddof=0) * len(part) for part in (flow.loc[:year], flow.loc[year + 1 :]))

    assert min(range(1872, 1969), key=scatter) == 1898


def test_macro_lacks_only_its_first_rates():
    macro = load("macro")
    assert macro.isna().sum().sum() == 2
    assert macro.loc[0, ["infl", "realint"]].isna().all()


def test_visits_are_up_to_five_years_of_5912_people():
    visits = load("visits")
    years = visits.groupby("person").size()
    assert (len(visits), len(years), years.max()) == (20190, 5912, 5)
    assert visits.mdvis.mean() == pytest.approx(2.860, abs=1e-3)


def test_each_load_is_fresh():
    changed = load("Nile")
    changed["volume"] = 0
    assert load("nile").volume[0] == 1120


def test_an_unknown_name_gets_the_nearest_and_the_list():
    with pytest.raises(ValueError, match=r"Did you mean 'penguins'.*auto, bikes"):
        load("pinguin")


@pytest.mark.parametrize("name", NAMES)
def test_the_manual_describes_every_column(name):
    manual = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    section = manual.split(f"\n## {name}\n")[1].split("\n## ")[0]
    assert [column for column in load(name) if f"`{column}`" not in section] == []
