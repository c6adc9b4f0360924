"""What the cells of one column become."""

from datetime import datetime

import pandas as pd
import pytest

from nbcore.errors import InputError
from nbcore.tables import read_table
from nbcore.tables.cells.spellings import timestamps


def table(values, separator="\t", name="x", **options):
    lines = [f"{name}{separator}y", *(f"{value}{separator}k" for value in values)]
    return read_table("\n".join(lines).encode(), **options)


def column(values, **options):
    return [None if value != value else value for value in table(values, **options).frame.iloc[:, 0]]


def notes(values, **options):
    return " ".join(table(values, **options).notes)


@pytest.mark.parametrize(
    "typed, meant",
    [
        (["1", "+2", "-3", " 4 ", "1e3", ".5"], [1, 2, -3, 4, 1000, 0.5]),
        (["1,5", "1.234,5", "2.000"], [1.5, 1234.5, 2000]),
        (["1,234.5", "2,000", "12,34,567"], [1234.5, 2000, 1234567]),
        (["1 234,5", "1\xa0000", "2\u202f000"], [1234.5, 1000, 2000]),
        (["1'234.5", "7"], [1234.5, 7]),
        (["980", "1,020"], [980, 1020]),
        (["0,125", "1,500"], [0.125, 1.5]),
        (["1,5", "2.25"], [1.5, 2.25]),
        (["１２", "３．５"], [12, 3.5]),
        (["−1", "(2.5)", "3-"], [-1, -2.5, -3]),
        (["$1,200.50", "-$3", "($4)"], [1200.5, -3, -4]),
        (["Rs. 1,200.50", "Rs 40", "Rs.7"], [1200.5, 40, 7]),
        (["kr 12,50", "1.300 kr.", "-kr 2"], [12.5, 1300, -2]),
        (["12 Kč", "7 Kč"], [12, 7]),
        (["INR500", "20 INR"], [500, 20]),
        (["1.5", "2.5", "3.5", "40+", "<0.1", "≥ 9"], [1.5, 2.5, 3.5, 40, 0.1, 9]),
        (["1.5", "2.5", "3.5", "75以上", "1及以下", "9 or more", "Under 1"], [1.5, 2.5, 3.5, 75, 1, 9, 1]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["3 kg", "4kg", "5"], [3, 4, 5]),
        (["1", "#DIV/0!", "?", "NA", "-", "None", "nan", "", "inf", "-Infinity", "1e999"], [1] + [None] * 10),
    ],
)
def test_numbers_as_people_write_them(typed, meant):
    assert column(typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        ["007", "07", "7"],
        ["12345678901234567", "12345678901234568"],
        ["0x1F", "12"],
        ["3 kg", "4 lb"],
        ["1st", "2nd"],
        ["2", "4", "more", "2", "4"],
        ["1-2", "3-5"],
        ["1.2.3", "1.2.10"],
        ["TRUE", "FALSE"],
        ["A", "a", "B"],
        ["AA", "Aa", "aa"],
        ["EU", "NA", "AS"],
        ["None", "Mild"],
        ["+", "-"],
        ["0", "1", "2", "3+"],
        ["<=50K", ">50K"],
        ["PHP5", "PHP7"],
        ["May 2031 report", "Spring 2031"],
    ],
)
def test_words_and_codes_stay_as_typed(typed):
    assert column(typed) == typed
    assert table(typed).frame["x"].dtype == "str"


def test_types_are_plain_and_cells_can_be_edited():
    frame = read_table(b"a,b,c,d\n1,1.5,1,x\n2,2.5,,y\n").frame
    assert list(map(str, frame.dtypes)) == ["int64", "float64", "float64", "str"]
    frame.loc[0, ["a", "b", "c"]] = 7
    assert frame.iloc[0].tolist() == [7, 7, 7, "x"]


def test_doubtful_comma_is_asked_about():
    with pytest.raises(InputError, match="1,250") as refusal:
        table(["1,250", "2,500"])
    assert refusal.value.option == "decimal"
    assert column(["1,250", "2,500"], decimal=",") == [1.25, 2.5]
    assert column(["1,250", "2,500"], decimal=".") == [1250, 2500]


def test_one_column_settles_the_decimal_mark_for_another():
    assert read_table(b"a;b\n1.250;0,5\n2.500;1,5\n").frame["a"].tolist() == [1250, 2500]


def test_slip_among_measurements_is_a_named_gap():
    typed = ["1.5", "2.5", "about 3", "4.5"]
    assert column(typed) == [1.5, 2.5, None, 4.5]
    assert "about 3" in notes(typed)
    assert column(typed, missing=[]) == typed


def test_numbers_never_become_levels_unremarked():
    assert "more" in notes(["2", "4", "more"])


@pytest.mark.parametrize("odd, meant", [("007", "007"), ("2.5", 2.5), ("?", None), ("1,5", 1.5)])
def test_odd_cell_far_down_is_seen(odd, meant):
    assert column([*map(str, range(3000)), odd, "1"])[-2] == meant


def test_spellings_merge_into_the_commonest():
    typed = ["Yes", "yes", "YES ", "yes", "ｙｅｓ", "no"]
    assert column(typed) == ["yes"] * 5 + ["no"]
    assert "“YES” as “yes”" in notes(typed)
    assert column(typed, merge_case=False)[:3] == ["Yes", "yes", "YES"]


def test_accents_are_composed():
    assert column(["cafe\u0301", "caf\xe9", "か\u3099"], merge_case=False) == ["caf\xe9", "caf\xe9", "が"]


def test_long_texts_are_cleaned_like_short_ones():
    texts = [f"message number {i} is long enough to be taken for prose" for i in range(1500)]
    assert column([*texts, " cafe\u0301 ", "?", "NA"]) == [*texts, "caf\xe9", None, None]


@pytest.mark.parametrize("others", [["red", "blue"], ["M", "F"], ["YES", "NO"]])
def test_na_is_a_gap_among_words(others):
    assert column([*others, "NA", "?"]) == [*others, None, None]


def test_choice_about_na_and_none_is_noted():
    assert "“NA” was kept" in notes(["EU", "NA"])
    assert "“NA” was read as missing" in notes(["red", "NA"])
    assert "“None” was kept" in notes(["Mild", "None"])
    assert "“none” was kept" in notes(["Mild", "none", "NONE", "none"])


def test_missing_is_the_complete_list():
    assert column(["red", "?", "NA", "zz", ""], missing=["zz"]) == ["red", "?", "NA", None, None]
    assert column(["1", "-999", "-999.0"], missing=["-999"]) == [1, None, None]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d %B %Y",
        "%d-%b-%y",
        "%b %d, %Y",
        "%A, %B %d, %Y",
        "%Y年%m月%d日",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%d %H:%M:%S+05:30",
        "%m/%d/%Y %I:%M %p",
        "%a %b %d %H:%M:%S +0000 %Y",
    ],
)
def test_dates_in_usual_spellings(spelling):
    days = [datetime(2031, 3, 4), datetime(2030, 12, 25)]
    typed = [day.strftime(spelling.replace("年", "Y_").replace("月", "M_").replace("日", "D_")) for day in days]
    typed = [text.replace("Y_", "年").replace("M_", "月").replace("D_", "日") for text in typed]
    assert column([*typed, "?"]) == [*days, None]
    assert "dates" in notes(typed)


def test_doubtful_order_of_day_and_month_is_noted():
    assert "month first" in notes(["01/02/2031", "03/04/2031"])


def test_numbers_are_dates_only_under_a_name_that_says_so():
    assert column(["20310304", "20301225"], name="order_date") == [datetime(2031, 3, 4), datetime(2030, 12, 25)]
    assert column(["36526", "36527"], name="Date") == [datetime(2000, 1, 1), datetime(2000, 1, 2)]
    assert column(["36526", "36527"], name="update") == [36526, 36527]


@pytest.mark.parametrize(
    "typed",
    [
        "4 mars 2031",
        "4. März 2031",
        "2031年3月4日",
        "2031년 3월 4일",
        "4 de marzo de 2031",
        "Tues, 4th Mar. 2031",
        "2031年3月4日 星期二",
    ],
)
def test_dates_in_other_languages(typed):
    assert column([typed, typed]) == [datetime(2031, 3, 4)] * 2


def test_amounts_with_a_multiplier():
    assert column(["125K", "$1.5M", "3万", "980"]) == [125_000, 1_500_000, 30_000, 980]


def test_a_bound_is_noted_and_holds_in_a_second_file():
    first = table([*range(1, 20), "40+"])
    assert "“40+” was read as its number" in " ".join(first.notes)
    assert column(["40+", "40+"], like=first) == [40, 40]


def test_first_edition_knows_no_bounds_and_few_currencies():
    assert column([*range(1, 20), "40+"], edition=1)[-1] is None
    assert column(["Rs 5", "Rs 7"], edition=1) == ["Rs 5", "Rs 7"]
    assert column(["5 kr", "7 kr"], edition=1) == column(["USD 5", "USD 7"], edition=1) == [5, 7]


@pytest.mark.parametrize(
    "dates",
    [
        ["25/12/2030 13:30", None],
        [datetime(2030, 12, 25, 13, 30), None],
        pd.to_datetime(["2030-12-25 13:30+08:00", None]),
    ],
)
def test_any_column_of_dates_gives_timestamps(dates):
    assert timestamps(pd.Series(dates)).tolist() == [datetime(2030, 12, 25, 13, 30), None]
