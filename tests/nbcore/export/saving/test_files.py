"""A model that is saved and loaded is the same model; a file that is not one is refused."""

import json
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fitted import KINDS, fitted, new_rows

from nbcore import InputError, LogisticRegression, NaiveBayes, TunedNaiveBayes, load_example, load_model, read_table
from nbcore.export.saving import format as saved
from nbcore.export.saving import model_text
from nbcore.settings import Settings

STORED = Path(__file__).parent / "version1"


def reloaded(model):
    return load_model(model_text(model).encode())


@pytest.mark.parametrize("kind", KINDS)
def test_loaded_model_gives_the_same_answers(kind):
    model, X = fitted(kind), new_rows(kind)
    json.loads(model_text(model), parse_constant=pytest.fail)
    loaded = reloaded(model)
    np.testing.assert_allclose(loaded.predict_proba(X), model.predict_proba(X), atol=1e-12, rtol=0)
    assert loaded.predict(X).tolist() == model.predict(X).tolist()
    assert loaded.parameters() == model.parameters()
    if isinstance(model, NaiveBayes):
        row = X.iloc[5].to_dict()
        pd.testing.assert_frame_equal(loaded.explain(row), model.explain(row))
        pd.testing.assert_frame_equal(loaded.conditionals(), model.conditionals())


@pytest.mark.parametrize("kind", ["plain", "gap_levels", "words", "logistic", "fitted weights"])
def test_loaded_model_has_the_same_linear_form(kind):
    ours, loaded = fitted(kind).weights(), reloaded(fitted(kind)).weights()
    pd.testing.assert_frame_equal(loaded.w, ours.w)
    pd.testing.assert_series_equal(loaded.b, ours.b)


@pytest.mark.parametrize("model", [NaiveBayes(alpha=3, bins=3, tan=True), LogisticRegression(C=0.1)])
def test_loaded_model_can_be_fitted_again(model):
    X, y = load_example("iris")
    again = reloaded(model.fit(X, y)).fit(X[::2], y[::2])
    np.testing.assert_allclose(again.predict_proba(X), model.fit(X[::2], y[::2]).predict_proba(X))


def test_loaded_model_can_be_smoothed_and_sampled():
    X, y = load_example("china")
    loaded = reloaded(NaiveBayes().fit(X, y))
    np.testing.assert_allclose(
        loaded.smoothed(alpha=3).predict_proba(X), NaiveBayes(alpha=3).fit(X, y).predict_proba(X)
    )
    assert set(loaded.sample(30)["text"].str.split().map(len)) == {2, 3}


def test_every_setting_has_a_place_in_the_file():
    elsewhere = {"families", "text", "gap_levels", "bins", "feature_weights", "pairs"}
    named = {*saved.Smoothing.__struct_fields__, *saved.Training.__struct_fields__}
    assert {field.name for kind in (Settings, LogisticRegression) for field in fields(kind)} <= named | elsewhere


def test_file_shows_the_books_counts():
    """Mitchell's table: of 5 days without tennis 3 are sunny, and of 9 with it 4 are overcast."""
    text = model_text(NaiveBayes().fit(*load_example("tennis")))
    assert '"levels": ["Overcast", "Rain", "Sunny"]' in text
    assert '"counts": [[0, 2, 3], [4, 3, 2]]' in text


@pytest.mark.parametrize("classes", [[1, 2], [False, True], [0.5, 2.5], ["1", "2"], [1, "x"], ["😀", '"\n']])
def test_classes_and_levels_keep_their_types(classes, tmp_path):
    y = pd.Series(classes * 3, dtype=object)
    X = pd.DataFrame({7: y, "7": y})
    model = NaiveBayes(families="categorical").fit(X, y)
    model.save(tmp_path / "m.json")
    loaded = load_model(tmp_path / "m.json")
    assert repr(loaded.predict(X).tolist()) == repr(y.tolist())
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))


def test_level_that_json_cannot_hold_is_refused_by_name(tmp_path):
    model = NaiveBayes(families="categorical").fit(pd.DataFrame({"day": pd.date_range("2020", periods=2)}), ["a", "b"])
    with pytest.raises(InputError, match="2020-01-01"):
        model.save(tmp_path / "m.json")
    assert list(tmp_path.iterdir()) == []


def test_threshold_and_costs_are_saved_and_followed():
    """Barber's query is Scottish with probability 0.8076."""
    model, query = NaiveBayes(alpha=0).fit(*load_example("scottish")), [[1, 0, 1, 1, 0]]
    assert reloaded(model.using(threshold=("scottish", 0.81))).predict(query).tolist() == ["english"]
    assert reloaded(model.using(threshold=("scottish", 0.80))).predict(query).tolist() == ["scottish"]
    assert reloaded(model.using(costs={"english": {"scottish": 4.3}})).predict(query).tolist() == ["english"]
    assert reloaded(model.using(costs={"english": {"scottish": 4.1}})).predict(query).tolist() == ["scottish"]
    assert model.predict(query).tolist() == ["scottish"]


def test_reading_rules_are_saved_without_the_values_of_unused_columns():
    table = read_table(b"name;pay;kind\nAnn;1,5;a\nBob;2,5;a\nCy;7,5;b\nDi;-999;b\nEd;9;b\n", missing=["-999"])
    model = NaiveBayes(families={"name": "ignore"}).fit(table.frame[["name", "pay"]], table.frame["kind"])
    text = model_text(model.using(like=table))
    second = read_table(b"pay\n2.000\n-999\n", like=load_model(text.encode()).usage_.rules)
    np.testing.assert_array_equal(second.frame["pay"], [2000, np.nan])
    assert "Ann" not in text


def test_unfitted_model_is_not_saved(tmp_path):
    with pytest.raises(InputError, match="not been fitted"):
        NaiveBayes().save(tmp_path / "m.json")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda text: text[:300], "model-damaged"),
        (lambda text: "", "not-a-model"),
        (lambda text: "a,b\n1,2", "not-a-model"),
        (lambda text: "[" * 100_000, "not-a-model"),
        (lambda text: '{"version": 1}', "not-a-model"),
        (lambda text: text.replace('"version": 1', '"version": 3, "new": 0'), "model-newer"),
        (lambda text: text.replace('"version": 1', '"version": "1"'), "model-damaged"),
        (lambda text: text.replace("[5, 9]", "[5, NaN]"), "model-damaged"),
        (lambda text: text.replace("[5, 9]", "[5, 1e999]"), "model-damaged"),
        (lambda text: text.replace("[5, 9]", "[5, -9]"), "model-damaged"),
        (lambda text: text.replace("[5, 9]", "[5, 9, 1]"), "model-damaged"),
        (lambda text: text.replace("[0, 2, 3]", "[0, 2]"), "model-damaged"),
        (lambda text: text.replace('"alpha"', '"alpah"'), "model-damaged"),
        (lambda text: text.replace('"Overcast"', '"Rain"'), "model-damaged"),
        (lambda text: text.replace('"column": "Wind"', '"column": "Breeze"'), "model-damaged"),
    ],
)
def test_bad_file_gets_a_message(change, expected):
    with pytest.raises(InputError) as refusal:
        load_model(change(model_text(NaiveBayes().fit(*load_example("tennis")))).encode())
    assert refusal.value.message.id == expected


def test_missing_file_gets_a_message(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        load_model(tmp_path / "none.json")


def places(value):
    """Each list or object with each of its keys; of a list, only the first and the last."""
    keys = list(value) if isinstance(value, dict) else {0, len(value) - 1} if isinstance(value, list) and value else []
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_any_changed_field_is_refused_or_still_gives_probabilities(kind):
    file, X = json.loads(model_text(fitted(kind))), new_rows(kind)
    for holder, key in list(places(file)):
        was = holder[key]
        for wrong in (None, 0, -1, "x", [], True):
            holder[key] = wrong
            try:
                proba = load_model(json.dumps(file).encode()).predict_proba(X)
            except InputError:
                continue
            np.testing.assert_allclose(proba.sum(axis=1), 1, err_msg=f"{key}: {wrong}")
        holder[key] = was


def test_stored_file_of_version_1_gives_the_books_answer():
    """Witten and Frank's weather with numbers: no, with 79.2%, which is below this file's threshold."""
    model = load_model(STORED / "weather.json")
    new = read_table(b"outlook;temperature;humidity;windy\nsunny;66,0;90;TRUE\n", like=model.usage_.rules).frame
    assert model.predict_proba(new)[0, 0] == pytest.approx(0.792, abs=5e-4)
    assert model.predict(new).tolist() == ["yes"]


@pytest.mark.parametrize("path", sorted(STORED.glob("*-*.json")), ids=lambda path: path.stem)
def test_stored_file_of_version_1_agrees_with_a_fresh_fit(path):
    """Between them, these files have every type of entry. They are never written again."""
    kind = path.stem.partition("-")[2]
    np.testing.assert_allclose(
        load_model(path).predict_proba(new_rows(kind)), fitted(kind).predict_proba(new_rows(kind)), atol=1e-5
    )


def test_tuned_model_is_saved_with_all_that_it_chose():
    X, y = load_example("penguins")
    model = TunedNaiveBayes().fit(X, y)
    assert model.settings_.pairs
    np.testing.assert_allclose(reloaded(model).predict_proba(X), model.predict_proba(X), atol=1e-12)
