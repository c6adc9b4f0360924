"""One model and one file give one answer: from a frame, from the file, and in each database.

The expected answer is always that of a model which was fitted on clean values and asked about clean values.
"""

import numpy as np
import pandas as pd
import pytest

from nbcore import InputError, LogisticRegression, NaiveBayes, load_model, read_table
from nbcore.export.matching import rules_of
from nbcore.export.saving import model_text
from nbcore.export.scoring import score_table

ROWS = 80
LEVELS = [
    ["yes", "no"],
    ["TRUE", "FALSE"],
    ["T", "F"],
    ["Gold", "Basic", "New York"],
    ["Größe", "Élan", "Москва"],
    ["满意", "一般（中）", "不满意"],
    ["007", "010", "120"],
    ["1", "2", "more"],
    ["9:30", "10:15"],
]
RESPELLINGS = [str.lower, str.upper, " {}".format, "{}\xa0".format, lambda word: word.replace(" ", "  ")]
NUMBERS = {  # the size of the numbers, their decimals, and how they are written
    "plain": (1, 1, "{}".format),
    "padded": (1, 2, " {} ".format),
    "thousands": (1000, 0, "{:,.0f}".format),
    "spaces": (1000, 1, lambda x: f"{x:,.1f}".replace(",", "\u202f")),
    "currency": (100, 2, lambda x: f"{'-' * (x < 0)}${abs(x):,.2f}"),
    "accounts": (100, 2, lambda x: f"({-x:,.2f})" if x < 0 else f"{x:,.2f}"),
    "euros": (100, 2, "{:,.2f} €".format),
    "percent": (1, 1, "{}%".format),
    "rupees": (10, 0, lambda x: f"{'-' * (x < 0)}INR {abs(x):,.0f}"),
    "weight": (1, 1, "{} kg".format),
    "exponent": (1, 1, "{:.4E}".format),
}
MODELS = [NaiveBayes, lambda: NaiveBayes(tan=True), lambda: NaiveBayes(aode=True, bins=3), LogisticRegression]


def messy_table(rng, is_german):
    """Clean values, and the same as people write them."""
    k = np.arange(ROWS) % 2
    clean, written = {}, {}
    for i, at in enumerate(rng.permutation(len(LEVELS))[:4]):
        levels, name = LEVELS[at], f"Word{i}"
        clean[name] = [levels[j % len(levels)] for j in k + (rng.random(ROWS) < 0.3) * rng.integers(3, size=ROWS)]
        share = rng.choice([0, 0.2]) * (len(levels[0]) > 1)  # a and A are two levels
        written[name] = [rng.choice(RESPELLINGS)(cell) if rng.random() < share else cell for cell in clean[name]]
    for name in rng.permutation(list(NUMBERS))[:4].tolist():
        size, decimals, write = NUMBERS[name]
        clean[name] = (size * rng.normal(10 + 20 * k, 15)).round(decimals).tolist()
        marks = str.maketrans(".,", ",.") if is_german else {}
        written[name] = [write(x).translate(marks) for x in clean[name]]
    clean, written = pd.DataFrame(clean), pd.DataFrame(written)
    for name in clean:
        missing = rng.random(ROWS) < rng.choice([0, 0.1])
        spellings = ["", "?", "N/A", "NULL"] + ["NA", "-", "unknown", "-999"] * (name in NUMBERS)
        clean.loc[missing, name] = np.nan
        written.loc[missing, name] = rng.choice(rng.choice(spellings, 2), missing.sum())
    return clean, written.assign(row=range(ROWS), kind=np.array(["a", "b"])[k])


def saved(model, table, target="kind"):
    model.fit(table.frame.drop(columns=[target, "row"], errors="ignore"), table.frame[target])
    return load_model(model_text(model.using(like=table)).encode())


def from_file(model, path):
    return score_table(model, read_table(path, like=rules_of(model)).frame).frame["p(a)"].tolist()


def in_database(model, database):
    scored = database.query(model.to_sql("people", database.dialect))
    return (scored.sort_values("row", key=pd.to_numeric) if "row" in scored else scored)["p(a)"].tolist()


@pytest.mark.parametrize(
    "seed", [seed if seed < 4 else pytest.param(seed, marks=pytest.mark.slow) for seed in range(16)]
)
def test_every_route_gives_the_answer_for_the_clean_values(seed, database, tmp_path):
    rng = np.random.default_rng(seed)
    separator, decimal = ";," if seed % 3 == 2 else ",."
    clean, written = messy_table(rng, decimal == ",")
    written.to_csv(path := tmp_path / "people.csv", sep=separator, index=False)
    make = MODELS[seed % len(MODELS)]
    expected = pytest.approx(make().fit(clean, written["kind"]).predict_proba(clean)[:, 0], abs=1e-6)
    table = read_table(path, decimal=decimal, missing={name: ["-999"] for name in clean if name in NUMBERS})
    model = saved(make(), table)
    assert from_file(model, path) == expected
    assert model.predict_proba(table.frame)[:, 0] == expected
    assert model.predict_proba(written)[:, 0] == expected
    assert model.predict_proba(pd.read_csv(path, sep=separator, decimal=decimal))[:, 0] == expected
    for is_typed in True, False:
        database.load_file(path, is_typed, separator)
        try:
            assert in_database(model, database) == expected
        except database.Error as error:
            assert is_typed and decimal == "," and "separates thousands" in str(error)


def two_levels(first, second, **settings):
    """By Laplace's rule, p(a) is 3/4 at the first level and 1/4 at the second."""
    return NaiveBayes(**settings).fit(pd.DataFrame({"x": [first, first, second, second]}), list("aabb"))


@pytest.mark.parametrize(
    ("levels", "cells", "p"),
    [
        (("yes", "no"), [True, False], [0.75, 0.25]),
        ((True, False), ["TRUE", "false", "?"], [0.75, 0.25, 0.5]),
        ((1, 0), [True, False], [0.75, 0.25]),
        (("?", "y"), ["?", " Y", "n/a"], [0.75, 0.25, 0.5]),
        ((" ?", " Private"), [" ?", "Private"], [0.75, 0.25]),
        (("a", "A"), ["a", "A", "b"], [0.75, 0.25, 0.5]),
        (("u", "u "), ["u", "u "], [0.75, 0.25]),
        (("007", "008"), [7, 8, 9], [0.75, 0.25, 0.5]),
        (("007", "008"), ["07", "008"], [0.5, 0.25]),
        ((1000, 2000), ["1,000", "2000.0"], [0.75, 0.25]),
        ((0.1, 0.7), np.float32([0.1, 0.7]), [0.75, 0.25]),
    ],
)
def test_levels(levels, cells, p, database):
    model, rows = two_levels(*levels), pd.DataFrame({"x": cells})
    assert model.predict_proba(rows)[:, 0] == pytest.approx(p)
    assert score_table(model, rows).frame["p(a)"].tolist() == pytest.approx(p)
    database.load(rows)
    assert in_database(model, database) == pytest.approx(p)


@pytest.mark.parametrize(
    ("first", "cell"), [("Rs. 500", "Rs.500"), ("500", "500+"), ("500", "0.5K"), ("$500", "$ 500")]
)
def test_other_ways_to_write_a_number(first, cell, database):
    text = f"x,kind\n{first},a\n{first},a\n" + f"{first.replace('500', '7')},b\n" * 2
    model, rows = saved(NaiveBayes(), read_table(text.encode())), pd.DataFrame({"x": [cell]})
    database.load(rows)
    assert [model.predict_proba(rows)[0, 0], *in_database(model, database)] == pytest.approx([0.75, 0.75])


@pytest.mark.parametrize(
    "form", ["￥{}", "{}％", "{}℃", "{}块", "{} kr.", "{} zł", "Rp{}", "HK${}", "{} TL", "{} руб.", "{} usd", "{}万元"]
)
def test_currencies_and_units_in_the_training_file(form, database, tmp_path):
    rows = "".join(f"{form.format(x)},{kind}\n" for x, kind in zip([10, 30, 20, 40], "aabb", strict=True))
    (path := tmp_path / "people.csv").write_text("x,kind\n" + rows, encoding="utf-8")
    model = saved(NaiveBayes(), read_table(path))
    expected = pytest.approx(1 / (1 + np.exp([-1.5, 0.5, -0.5, 1.5])))  # log odds (25 − x) / 10, by the two Gaussians
    database.load_file(path, False)
    assert from_file(model, path) == expected
    assert in_database(model, database) == expected


@pytest.mark.parametrize(
    ("levels", "cells"),
    [
        ((1, 0), ["TRUE", "false"]),
        ((1, 0), ["Yes", "no"]),
        (("75岁", "18岁"), ["75岁以上", "18岁及以下"]),
        ((75, 18), ["75＋", "＜18"]),
        (("two lines", "one"), ["two\r\nlines", "one"]),
    ],
)
def test_second_file_that_is_written_otherwise(levels, cells, database):
    text = "x,kind\n" + f"{levels[0]},a\n{levels[1]},b\n" * 2
    model, rows = saved(NaiveBayes(), read_table(text.encode())), pd.DataFrame({"x": cells})
    database.load(rows)
    assert from_file(model, rows.to_csv(index=False).encode()) == pytest.approx([0.75, 0.25])
    assert model.predict_proba(rows)[:, 0] == pytest.approx([0.75, 0.25])
    assert in_database(model, database) == pytest.approx([0.75, 0.25])


def test_explanation_reads_a_cell_as_the_prediction_does():
    assert np.exp(two_levels("yes", "no").explain({"x": True})).iloc[1].tolist() == pytest.approx([0.75, 0.25])


def test_learnt_level_is_not_missing_in_a_file():
    assert from_file(two_levels("?", "NULL"), b"x,z\n?,1\nNULL,1\nN/A,1\n") == pytest.approx([0.75, 0.25, 0.5])


@pytest.mark.parametrize(
    ("levels", "cell"),
    [(("u", "v"), 3), (("07", "007"), 7), (("u", "v"), "Ｕ"), (("yes", "Y"), True), ((1, 2), "1,5"), ((1, 2), "1h30")],
)
def test_cell_that_sql_cannot_read_stops_the_query(levels, cell, database):
    database.load(pd.DataFrame({"x": [cell]}))
    with pytest.raises(database.Error, match="cannot read “x”"):
        in_database(two_levels(*levels), database)


@pytest.mark.parametrize(("text", "cell"), [("x,kind\nu,a\nv,b\n", 3), ("x,kind\n1.5,a\n2.5,b\n", "wide")])
def test_frame_whose_column_would_drop_out_is_refused(text, cell):
    with pytest.raises(InputError, match="“x”"):
        saved(NaiveBayes(), read_table(text.encode())).predict(pd.DataFrame({"x": [cell]}))


def test_level_that_pandas_took_for_missing_is_refused(tmp_path):
    (path := tmp_path / "pain.csv").write_text("pain,kind\n" + "None,a\nMild,b\n" * 8)
    model = saved(NaiveBayes(), read_table(path))
    with pytest.raises(InputError, match=r"“pain”.*keep_default_na"):
        model.predict(pd.read_csv(path))
    assert model.predict_proba(pd.read_csv(path, keep_default_na=False))[0, 0] == pytest.approx(0.9)
    assert model.predict_proba(pd.DataFrame({"pain": [None]}))[0, 0] == pytest.approx(0.5)


@pytest.mark.parametrize("fitted_as", ["float32", "float64"])
@pytest.mark.parametrize("asked_as", [["float32"], ["float64"], ["float32", "float64"]])
def test_single_precision_stays_in_its_bin(fitted_as, asked_as, database):
    rows = pd.DataFrame({"x": np.repeat([0.1, 0.7, 0.9], [5, 4, 3])})
    model = NaiveBayes(families="binned", bins=3).fit(rows.astype(fitted_as), list("aaaaabbbbaab"))
    a, b = 7 * np.array([6, 1, 3]) / 10, 5 * np.array([1, 5, 2]) / 8
    expected = pytest.approx(np.repeat(a / (a + b), [5, 4, 3]))
    for dtype in asked_as:
        rows = rows.astype(dtype)
    assert model.predict_proba(rows)[:, 0] == expected
    database.load(rows)
    assert in_database(model, database) == expected


def percentages(cells):
    rows = "".join(f"{cell},{'ab'[i >= len(cells) / 2]}\n" for i, cell in enumerate(cells))
    return saved(NaiveBayes(families="binned", bins=2), read_table(f"x,kind\n{rows}".encode()))


@pytest.mark.parametrize(
    ("learnt", "cells", "is_clear"),
    [
        (["0.05", "0.07", "0.07", "0.07", "0.2", "0.3"], ["7%", "8%"], True),
        (["5", "7", "7", "7", "20", "30"], ["7%", "8%"], True),
        (["5%", "7%", "7%", "7%", "20%", "30%"], ["0.07", "0.08"], True),
        (["5%", "7%", "7%", "7%", "20%", "30%"], ["7", "8"], True),
        (["0%", "0.1%", "0.1%", "0.1%", "20%", "30%"], ["0.1%", "0.2%"], True),
        (["0%", "7%", "7%", "7%", "20%", "30%"], ["0.07", "0.08"], False),
        (["0.5", "1.2", "1.2", "1.2", "2", "3"], ["2%", "120%"], False),
        (["0.1", "0.2", "0.2", "0.2", "0.5", "0.9"], ["0.2%", "0.5%"], False),
    ],
)
def test_percentages_are_scored_on_the_learnt_scale_or_refused(learnt, cells, is_clear, database, tmp_path):
    """The lower bin has 3 rows of class a and 1 of b, and the upper 0 and 2: odds of 4 to 2, and of 1 to 3."""
    model, rows = percentages(learnt), pd.DataFrame({"x": cells, "row": [0, 1]})
    rows.to_csv(path := tmp_path / "new.csv", index=False)
    database.load_file(path, is_typed=True)
    routes = [
        lambda: from_file(model, path),
        lambda: model.predict_proba(pd.read_csv(path))[:, 0],
        lambda: in_database(model, database),
    ]
    for route in routes:
        if is_clear:
            assert route() == pytest.approx([2 / 3, 1 / 4])
        else:
            with pytest.raises((InputError, database.Error), match="In “x”, it is not clear"):
                route()


def test_thousands_that_a_loader_took_for_decimals_are_refused(database, tmp_path):
    (path := tmp_path / "pay.csv").write_text("pay;kind\n21.000;a\n23.500;a\n61.000;b\n72.250;b\n")
    model = saved(NaiveBayes(), read_table(path, decimal=","))
    with pytest.raises(InputError, match="In “pay”"):
        model.predict(pd.read_csv(path, sep=";"))
    database.load_file(path, True, ";")
    with pytest.raises(database.Error, match="In “pay”"):
        in_database(model, database)
    database.load_file(path, False, ";")
    assert in_database(model, database) == pytest.approx([1, 1, 0, 0], abs=1e-6)
