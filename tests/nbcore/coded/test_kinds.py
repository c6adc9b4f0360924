import datetime

import numpy as np
import pandas as pd
import pytest

from nbcore import NaiveBayes, load_example
from nbcore.coded.kinds import Kind, kind_of
from nbcore.coded.rows import Rows
from nbcore.factors.plan import suitable
from nbcore.tables.examples import EXAMPLES

RNG = np.random.default_rng(0)
COLUMNS = {
    Kind.NUMBER: {
        "ranks in a short table": [1, 2, 3, 4, 5],
        "ratings": [1, 2, 3] * 20,
        "salaries": RNG.integers(20_000, 90_000, 100),
        "rare after a long run of zeros": [0] * 500 + [1, 2],
        "objects": pd.Series([1, 2.5, None, 4], dtype=object),
    },
    Kind.TWO_LEVELS: {
        "bits": [0, 1, None, 1],
        "flags": [True, False, True],
        "answers": ["y", "n"],
        "phrases": ["did not take part", "took part in it"] * 9,
    },
    Kind.LEVELS: {
        "colours": ["red", "green", "blue"],
        "opinions": ["I strongly agree with what was said", "I am not sure about it", "no"] * 20,
        "towns": [f"Town{i % 40}" for i in range(300)],
        "mixed": ["a", 1, 2.5, "a"],
    },
    Kind.TEXT: {
        "two reviews": ["a fine film indeed", "dull and too long"],
        "short notes": [f"call me at {i}" for i in range(40)],
        "Chinese": ["今天天气很好", "我不喜欢下雨", "明天去公园散步"],
        "repeated messages": [f"please ring the office about order {i % 35} today" for i in range(150)],
    },
    Kind.IDENTIFIER: {
        "counter": range(1, 31),
        "shuffled counter": RNG.permutation(50),
        "Day": [f"D{i}" for i in range(1, 15)],
        "customer_id": RNG.choice(10**6, 50, replace=False),
        "Name": [f"Family{i}, Mrs. Anna Maria" for i in range(30)],
        "Cabin": [f"C{i % 80}" if i < 110 else None for i in range(500)],
    },
    Kind.CONSTANT: {"number": [7, None, 7], "word": ["a", "a"]},
    Kind.EMPTY: {"floats": [np.nan] * 3, "nones": [None] * 3},
    Kind.DATE: {"stamps": pd.date_range("2020-01-01", periods=3), "days": [datetime.date(2020, 1, d) for d in (1, 2)]},
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in COLUMNS for name in COLUMNS[kind]])
def test_a_column_is_taken_for_what_it_is(kind, name):
    assert kind_of(Rows.of(pd.DataFrame({name: COLUMNS[kind][name]})), name) == kind


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_have_their_text_and_no_identifier(name):
    rows = Rows.of(load_example(name)[0])
    kinds = {column: kind_of(rows, column) for column in rows.names}
    assert tuple(column for column in kinds if kinds[column] == Kind.TEXT) == EXAMPLES[name].text
    assert Kind.IDENTIFIER not in kinds.values()


def test_the_users_choice_beats_the_guess_and_the_rest_is_guessed():
    X, y = load_example("weather")
    model = NaiveBayes(families={"humidity": "binned"}).fit(X.assign(day=range(14)), y)
    assert list(model.settings_.families.values()) == ["categorical", "gaussian", "binned", "bernoulli", "ignore"]
    assert "“day” is left out: it looks like an identifier" in model.notes_[0]


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in COLUMNS for name in COLUMNS[kind]])
def test_every_family_on_offer_can_be_fitted(kind, name):
    X = pd.DataFrame({name: COLUMNS[kind][name]})
    for family in suitable(Rows.of(X), name, kind):
        assert np.isfinite(NaiveBayes(families=family).fit(X, np.arange(len(X)) % 2).predict_proba(X)).all()
