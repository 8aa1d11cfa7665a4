"""Cutting a learner's table to size, and saying so."""

import numpy as np
import pandas as pd
import pytest

from course_lib.teaching.own_data import account_for, cut_to_size, splits_by_group


@pytest.mark.parametrize(("predictors", "kept"), [(["y"], 20_000), (["shop"], 6_000)])
def test_a_table_with_many_labels_is_cut_further_and_every_row_is_accounted_for(predictors, kept):
    table = pd.DataFrame({"y": np.arange(25_000.0), "shop": [f"s{n % 500}" for n in range(25_000)]})
    table.loc[:9, "y"] = np.nan
    rows = cut_to_size(table.dropna(), predictors)
    assert rows.index.is_monotonic_increasing
    assert account_for(rows, table, ["y"]) == (
        f"Used {kept:,} of 25,000 rows. Dropped 10 with no y. "
        f"Left out {24_990 - kept:,} at random, for speed."
    )


def test_a_large_group_is_as_likely_to_be_tested_as_a_small_one():
    rng, tested = np.random.default_rng(0), np.zeros(20)
    for _ in range(300):
        names = rng.permutation(20)
        groups = pd.Series(names.repeat(np.arange(1, 21)))
        _, test = splits_by_group(groups)[-1]
        tested += np.isin(names, groups[test])
    assert tested / 300 == pytest.approx(np.full(20, 0.2), abs=0.08)
