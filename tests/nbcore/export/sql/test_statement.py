"""A database that runs a model's SQL gives the model's answers."""

import numpy as np
import pandas as pd
import pytest
import sqlglot
from fitted import BEYOND_SQL, IN_SQL, fitted, new_rows

from nbcore import InputError, NaiveBayes, load_example
from nbcore.export.sql import DIALECTS

AWKWARD = ["it's", 'a "b"', "back\\slash\\", "; DROP TABLE people; --", "/* %s ? */", "${x}", "两\n行", "`c`", "NULL"]


def run(model, X, database, name="people"):
    database.load(X.rename(columns=str), name)
    return database.query(model.to_sql(name, database.dialect))


def assert_same_answers(model, X, database, name="people"):
    scored = run(model, X.assign(row=range(len(X))), database, name).sort_values("row")
    shares = [f"p({name})" for name in model.classes_]
    assert list(scored) == [*map(str, X), "row", "prediction", *shares]
    np.testing.assert_allclose(scored[shares], model.predict_proba(X), atol=1e-9, rtol=0)
    assert scored["prediction"].tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("kind", IN_SQL)
def test_database_gives_the_models_answers(kind, database):
    assert_same_answers(fitted(kind), new_rows(kind), database)


def test_barbers_query(database):
    X, y = load_example("scottish")
    scored = run(NaiveBayes(alpha=0).fit(X, y), pd.DataFrame([[1, 0, 1, 1, 0]], columns=X.columns), database)
    assert scored["p(scottish)"][0] == pytest.approx(1440 / 1783, abs=1e-12)


def test_row_that_rules_out_every_class_gets_the_prior_and_a_tie_goes_to_the_first(database):
    model = NaiveBayes(alpha=0).fit(pd.DataFrame({"u": list("xyyy"), "v": list("pqqq")}), list("abbb"))
    scored = run(model, pd.DataFrame({"u": ["x"], "v": ["q"]}), database)
    assert scored[["prediction", "p(b)"]].values.tolist() == [["b", 0.75]]
    even = NaiveBayes().fit(pd.DataFrame({"u": list("xy")}), [2, 1])
    assert run(even, pd.DataFrame({"u": ["z"]}), database)["prediction"].tolist() == [1]


@pytest.mark.parametrize("usage", [{"threshold": ("Yes", 0.9)}, {"costs": {"No": {"Yes": 9}, "Yes": {"Yes": -1}}}])
def test_threshold_and_costs_decide(usage, database):
    X, y = load_example("tennis")
    model = NaiveBayes().fit(X, y)
    assert model.using(**usage).predict(X).tolist() != model.predict(X).tolist()
    assert_same_answers(model.using(**usage), X, database)


def test_names_and_levels_stay_text(database):
    X = pd.DataFrame(dict.fromkeys([*AWKWARD, "nb_x1", "t", "value"], AWKWARD))
    assert_same_answers(NaiveBayes(families="categorical").fit(X, AWKWARD), X, database, name='my "table"; --')


def test_column_named_prediction_keeps_its_name(database):
    X = pd.DataFrame({"prediction": list("uv")})
    assert list(run(NaiveBayes().fit(X, list("ab")), X, database)) == ["prediction", "prediction 2", "p(a) 2", "p(b) 2"]


def test_missing_column_is_an_error_and_not_an_unseen_level(database):
    X, y = load_example("tennis")
    with pytest.raises(database.Error, match="Wind"):
        run(NaiveBayes().fit(X, y), X.drop(columns="Wind"), database)


@pytest.mark.parametrize("cell", [np.nan, np.inf, -np.inf, "", "NaN", "inf", "n/a", "#DIV/0!"])
def test_what_is_no_finite_number_is_missing(cell, database):
    model = NaiveBayes().fit(pd.DataFrame({"x": [1.0, 2, 8, 9, 10]}), list("aabbb"))
    assert run(model, pd.DataFrame({"x": [cell]}), database)["p(b)"][0] == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("family", "cell"), [("gaussian", 1e160), ("poisson", -1), ("poisson", 0.5), ("multinomial", -1)]
)
def test_number_that_the_model_cannot_take_stops_the_query(family, cell, database):
    model = NaiveBayes(families=family).fit(pd.DataFrame({"x": [1, 2, 8, 9], "z": [4, 3, 2, 1]}), list("aabb"))
    with pytest.raises(database.Error, match="cannot take this number in “x”"):
        run(model, pd.DataFrame({"x": [3, cell], "z": [1, 1]}), database)


def test_classes_that_a_database_would_confuse_get_columns_of_their_own(database):
    classes = ["A", "a", "类" * 30 + "一", "类" * 30 + "二"]
    X = pd.DataFrame({"x": list("uvwz"), "Prediction": 1})
    scored = run(NaiveBayes().fit(X, classes), X, database)
    assert len(set(map(DIALECTS[database.dialect].key, scored))) == 7
    assert scored.iloc[:, 2].tolist() == classes
    np.testing.assert_allclose(scored.iloc[:, 3:], 0.2 + 0.2 * np.eye(4))


@pytest.mark.parametrize(
    ("names", "dialect"),
    [
        (["x", "X"], "duckdb"),
        (["x", "X"], "sqlite"),
        (["x", "X"], "spark"),
        (["名" * 21 + "一", "名" * 21], "postgres"),
    ],
)
def test_columns_that_a_database_cannot_tell_apart_are_refused(names, dialect):
    with pytest.raises(InputError, match="cannot tell the columns"):
        NaiveBayes().fit(pd.DataFrame(dict.fromkeys(names, ("u", "v"))), list("ab")).to_sql("people", dialect)


@pytest.mark.slow
def test_postgres_finds_names_with_quotes_or_without(postgres):
    long = "Long" + "名" * 30
    model = NaiveBayes().fit(pd.DataFrame(dict.fromkeys(["Outlook", "x", "X", long], ("u", "v"))), list("ab"))
    postgres.connection.execute(f'CREATE TEMPORARY TABLE Days (Outlook text, x text, "X" text, {long} text)')
    postgres.connection.execute("INSERT INTO Days VALUES ('u', 'u', 'v', 'u')")
    postgres.connection.execute(
        'CREATE TEMPORARY TABLE "Copy" AS TABLE Days; ALTER TABLE "Copy" RENAME outlook TO "Outlook"'
    )
    for table in "Days", '"Copy"', ["Copy"]:
        assert postgres.query(model.to_sql(table, "postgres"))["p(a)"][0] == pytest.approx(0.8)  # odds of 2 × 2 × ½ × 2


def test_snowflake_folds_a_plain_table_name():
    assert 'FROM "SALES"."people"' in fitted("plain").to_sql('sales."people"', "snowflake")


@pytest.mark.slow
@pytest.mark.parametrize("example", ["digits", "votes"])
@pytest.mark.parametrize("options", [{}, {"tan": True, "bins": 2}, {"families": "binned", "bins": "mdl"}])
def test_wide_tables(example, options, database):
    X, y = load_example(example)
    options = {} if example == "votes" and "families" in options else options
    assert_same_answers(NaiveBayes(**options).fit(X, y), X[:200], database)


@pytest.mark.parametrize("kind", BEYOND_SQL)
def test_what_sql_cannot_express_is_refused_by_name(kind):
    with pytest.raises(InputError, match=r"SQL cannot.*(“note”|“size”|TAN)"):
        fitted(kind).to_sql("people")


def test_text_of_weight_zero_is_not_in_the_way(database):
    X = new_rows("words")
    model = NaiveBayes(text=["note"], feature_weights={"note": 0}).fit(X, X.index % 2)
    assert_same_answers(model, X, database)


def test_model_past_the_limit_is_refused():
    X = pd.DataFrame({"u": np.arange(400) % 200, "v": np.arange(400) // 2})
    with pytest.raises(InputError, match="parameters"):
        NaiveBayes(families="categorical", aode=True).fit(X, X.index % 2).to_sql("people")


@pytest.mark.parametrize("name", DIALECTS)
def test_each_dialect_is_one_select(name):
    (statement,) = sqlglot.parse(fitted("plain").to_sql("sales.people", name), name)
    assert statement.named_selects[1:] == ["prediction", "p(a)", "p(b)", "p(c)"]


@pytest.mark.parametrize(("table", "name"), [("people", "access"), ("", "duckdb"), ("a..b", "duckdb"), (3, "duckdb")])
def test_bad_table_or_dialect_gets_a_message(table, name):
    with pytest.raises(InputError):
        fitted("plain").to_sql(table, name)
