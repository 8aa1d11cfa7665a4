import numpy as np
import pandas as pd
import pytest

from course_lib.data.tables.source import TableError

NAN = np.nan


@pytest.fixture
def column(read):
    def column(cells, **options):
        rows = [f"r{index};{cell}" for index, cell in enumerate(cells)]
        return read("\n".join(["row;v", *rows]), **options).v.tolist()

    return column


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "2,5"], [1234, 2.5]),
        (["1.234", "2.5"], [1.234, 2.5]),
        (["1,234", "1,000,000"], [1234, 1e6]),
        (["$5", "7", "-", "#DIV/0!", "n/a"], [5, 7, NAN, NAN, NAN]),
        (["12%", "0", "7,5 %"], [0.12, 0, 0.075]),
        (["00420", "90210", "A1"], ["00420", "90210", "A1"]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
        (["01.5", "02"], [1.5, 2]),
        (["None", "brick", "N/A", " brick "], ["None", "brick", NAN, "brick"]),
        (["DE", "NA", ""], ["DE", "NA", NAN]),
        (["Zu\u0308rich", "Z\u00fcrich"], ["Zürich", "Zürich"]),
        (["TRUE", "false"], [True, False]),
        (["TRUE", "", "false"], [1, NAN, 0]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
    ],
)
def test_values(column, cells, expected):
    np.testing.assert_equal(column(cells), expected)


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%y"),
        *("%B %d, %Y", "%a, %d %b %Y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p"),
    ],
)
def test_dates(column, spelling):
    dates = list(pd.to_datetime(["2024-02-01", "1999-12-31"]))
    assert column([date.strftime(spelling) for date in dates]) == dates


def test_clocks_zones_and_months(column):
    found = column(["2024-03-31T01:30+01:00", "31/03/2024 3:30 pm +02:00"])
    assert found == list(pd.to_datetime(["2024-03-31 00:30", "2024-03-31 13:30"]))
    assert column(["Mar 2024", "2024-03", "03/2024"]) == [pd.Timestamp("2024-03-01")] * 3


@pytest.mark.parametrize(
    ("cells", "message", "options", "expected"),
    [
        (["7", "1.234"], r"Line 3, column 'v': '1.234'.*decimal=", {"decimal": ","}, [7, 1234]),
        (["7", "1,234"], 'decimal="."', {"decimal": "."}, [7, 1234]),
        (["1", "2", "12O"], r"Line 4.*missing=\['12O'\]", {"missing": "12O"}, [1, 2, NAN]),
        (["1", "2", "3+"], r"text=\['v'\]", {"text": "v"}, ["1", "2", "3+"]),
        (["kg", "1", "2"], r"skip_lines=\[2\]", {"skip_lines": [2]}, [1, 2]),
        (["01/02/2024"], "01 February.*January", {"date_order": "mdy"}, [pd.Timestamp(2024, 1, 2)]),
        (["15/01/24"], "dmy.*ymd", {"date_order": "dmy"}, [pd.Timestamp(2024, 1, 15)]),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(column, cells, message, options, expected):
    with pytest.raises(TableError, match=message):
        column(cells)
    np.testing.assert_equal(column(cells, **options), expected)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1.5", "2,5"], "different decimal marks"),
        (["$5", "€5"], "different units"),
        (["5%", "5"], "different units"),
        (["13/01/2024", "01/13/2024"], "different orders"),
        (["2024-01-01", "2024-01-02", "2024-02-30"], "'2024-02-30' is not a date"),
        (["2024-01-01 10:00Z", "2024-01-01 10:00"], "time zone"),
    ],
)
def test_a_column_that_contradicts_itself_is_refused(column, cells, message):
    with pytest.raises(TableError, match=message):
        column(cells)


def test_other_columns_settle_the_decimal_mark(read):
    assert read("a;b\n1.234;2,5\n").a[0] == 1234
    assert read('a,b\n"1,234",2.5\n').a[0] == 1234
    assert read("a,b\n1.234,2\n").a[0] == 1.234


def test_a_numeric_missing_mark_matches_however_it_is_written(column):
    np.testing.assert_equal(column(["1,5", "-999", "-999,00"], missing=-999), [1.5, NAN, NAN])


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["1.2020", "2.2020", "10.2020"], ["2020-01", "2020-02", "2020-10"]),
        (["01.2020", "12.1999"], ["2020-01", "1999-12"]),
        (["12.2019", "1.202"], ["2019-12", "2020-01"]),
        (["2020.01", "2020.10"], ["2020-01", "2020-10"]),
        (["202001", "202010"], ["2020-01", "2020-10"]),
        (["20240115", "19991231"], ["2024-01-15", "1999-12-31"]),
    ],
)
def test_a_number_that_may_be_a_date(column, cells, dates):
    with pytest.raises(TableError, match=r"dates=\['v'\].*numbers=\['v'\]"):
        column(cells)
    assert column(cells, dates="v") == list(pd.to_datetime(dates))
    assert column(cells, numbers="v", decimal=".") == list(map(float, cells))


@pytest.mark.parametrize("first", ["2020.1", "2020.09"])
def test_january_and_october_do_not_become_one_number(column, first):
    with pytest.raises(TableError, match=r"could be 01 .* 2020"):
        column([first, "2020.1", "2020.11", "2020.12"])
    with pytest.raises(TableError, match="not clearly a date"):
        column([first, "2020.1", "2020.11", "2020.12"], dates="v")
    assert column(["2020.1", "2020.5"], decimal=".") == [2020.1, 2020.5]


@pytest.mark.parametrize("name", ["OrderDate", "Day"])
def test_a_spreadsheets_day_number_is_doubted_only_under_a_dates_name(read, name):
    assert read("per_day\n45306\n45307\n").per_day[0] == 45306
    with pytest.raises(TableError, match="15 January 2024"):
        read(f"{name}\n45306\n45307\n")
    assert read("day\n45306.5\n", dates="day").day[0] == pd.Timestamp("2024-01-15 12:00")


def test_durations_and_times_of_day(column):
    found = column(["26:30:00", "0:00:00", "1 day, 2:30:00", "-1 days +23:00:00", "-1:00:00"])
    assert found == [pd.Timedelta(hours=hours) for hours in (26.5, 0, 26.5, -1, -1)]
    assert column(["08:30:00", "17:00:00"]) == ["08:30:00", "17:00:00"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1:15", "36:15"], "hours or minutes"),
        (["3. März 2024", "5. Oktober 2024"], "looks like a date"),
        (["Jan-20", "Feb-20"], "looks like a date"),
        (["31.01.28", "31.01.29", "31.01.30"], "1930.*2029"),
    ],
)
def test_times_that_cannot_be_read_for_certain(column, cells, message):
    with pytest.raises(TableError, match=message):
        column(cells)
    assert column(cells, text="v") == cells


@pytest.mark.parametrize("odd", ["", "oops", "2024-02-30 00:00:00", "€5.00", "$1,23.00", " $5"])
@pytest.mark.parametrize(
    "cells",
    [
        [f"${cents / 100:,.2f}" for cents in range(10**5, 10**6, 700)],
        [f"{cents / 100:.2f} €".replace(".", ",") for cents in range(-600, 600)],
        list(pd.date_range("2024-01-01", periods=1200, freq="7h").astype(str)),
    ],
    ids=["dollars", "euros", "times"],
)
def test_shortcuts_for_long_columns_change_nothing(column, cells, odd):
    def outcome(last):
        try:
            return list(map(str, column([*cells[:600], odd, *cells[600:], last])))
        except TableError as error:
            return str(error)

    # No shortcut takes a column that holds this mark.
    assert outcome("") == outcome("n/a")
