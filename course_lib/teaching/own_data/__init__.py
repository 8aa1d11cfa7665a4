"""The housekeeping behind lesson 17, so that its notebook shows only the analysis."""

from course_lib.teaching.own_data.evidence import LatestValue, weigh
from course_lib.teaching.own_data.plots import plot_predictions, plot_scores
from course_lib.teaching.own_data.ranges import Range
from course_lib.teaching.own_data.reading import read
from course_lib.teaching.own_data.report import cautions, interval, rmse_in_words, rounded
from course_lib.teaching.own_data.rows import (
    account_for,
    blocks_of,
    cut_to_size,
    split_in_words,
    splits_by_group,
    splits_in_time,
    summarise,
)
from course_lib.teaching.own_data.settings import SettingsError, check_settings, forget_results
from course_lib.teaching.own_data.yes_no import YesNoStudy

__all__ = [
    "LatestValue",
    "Range",
    "SettingsError",
    "YesNoStudy",
    "account_for",
    "blocks_of",
    "cautions",
    "check_settings",
    "cut_to_size",
    "forget_results",
    "interval",
    "plot_predictions",
    "plot_scores",
    "read",
    "rmse_in_words",
    "rounded",
    "split_in_words",
    "splits_by_group",
    "splits_in_time",
    "summarise",
    "weigh",
]
