import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nbcore import InputError, NaiveBayes, cross_validate, load_model, read_table
from nbcore.tables.read import sample_content
from nblab.commands import fit, run_command


def month(seed, rows=1500):
    rng = np.random.default_rng(seed)
    buys = rng.random(rows) < 0.3
    columns = {"age": rng.normal(40 + 6 * buys, 9).round(1), "calls": rng.poisson(2 + buys), "leak": buys * 1}
    columns |= {"town": rng.choice(["Ayr", "Bath", 'Ely, "the"\nold'], rows), "loan": rng.choice(["no", "yes"], rows)}
    return pd.DataFrame(columns | {"y": np.where(buys, "yes", "no")})


@pytest.fixture(autouse=True)
def both(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    may, june = month(0), month(1).assign(loan="yes")
    june.loc[1400, ["town", "loan"]] = "York", "unknown"
    may.to_csv("may.csv", index=False)
    june.iloc[:, ::-1].to_csv("june.csv", index=False, sep=";", decimal=",")
    frame = pd.concat([may, june], ignore_index=True)
    frame.to_csv("both.csv", index=False)
    frame.to_csv("both.csv.gz", index=False)
    frame.to_parquet("both.parquet")
    return frame.drop(columns="y"), frame["y"]


@pytest.fixture
def small_limit(monkeypatch):
    for name, size in {"MAX_BYTES": 50_000, "SAMPLE_BYTES": 15_000, "BATCH_BYTES": 20_000}.items():
        monkeypatch.setattr(fit, name, size)


def nblab(line):
    name, *words = line.split()
    run_command(name, words)


NO_LEAK = '--set families={"leak":"ignore"}'


def assert_is(path, expected, X):
    np.testing.assert_allclose(load_model(path).predict_proba(X), expected.predict_proba(X), atol=1e-9)


def test_the_file_keeps_its_cross_validated_scores(both):
    nblab(f"fit both.csv {NO_LEAK} -o m.json")
    saved = json.loads(Path("m.json").read_text("utf-8"))
    assert saved["version"] == 2
    expected = cross_validate(NaiveBayes(families={"leak": "ignore"}), *both).confusion()
    assert saved["validation"]["confusion"] == expected.tolist()


def test_several_files_are_one_table(both):
    nblab(f"fit may.csv june.csv {NO_LEAK} -o m.json")
    assert_is("m.json", NaiveBayes(families={"leak": "ignore"}).fit(*both), both[0])


def test_like_keeps_what_tuning_chose_and_the_threshold(both, capsys):
    nblab(f"fit may.csv --tuned {NO_LEAK} --set threshold=0.2 -o old.json")
    nblab("fit may.csv june.csv --like old.json -o new.json")
    old, new = load_model("old.json"), load_model("new.json")
    assert new.settings_.families == old.settings_.families | {"loan": "categorical"}
    assert (new.feature_weights_, new.alpha) == (old.feature_weights_, old.alpha)
    assert new.usage_.threshold == ("yes", 0.2)
    assert new.class_counts_.tolist() == both[1].value_counts().sort_index().tolist()
    assert "The old model against the new" in capsys.readouterr().err


def test_like_keeps_the_share_to_flag_and_the_frequencies(both):
    nblab(f"fit may.csv {NO_LEAK} --set top=0.1 --set frequency=calls -o old.json")
    nblab("fit both.csv --like old.json -o new.json")
    new = load_model("new.json")
    confusion = new.usage_.validation.confusion
    assert new.class_counts_.sum() == both[0]["calls"].sum()
    assert confusion[:, 1].sum() / confusion.sum() == pytest.approx(0.1, abs=0.005)


def invoices(seed, rows):
    """In order of time, with a rare class that each column says little about."""
    rng = np.random.default_rng(seed)
    late = rng.random(rows) < 0.07
    columns = {f"x{i}": rng.normal(0.3 * late).round(2) for i in range(8)}
    return pd.DataFrame({"day": pd.date_range("2024", periods=rows), **columns, "y": np.where(late, "yes", "no")})


def test_a_model_scored_forwards_flags_the_share_that_was_asked_for():
    invoices(0, 2000).to_csv("dated.csv", index=False)
    nblab("fit dated.csv --tuned --set top=0.1 -o old.json")
    nblab("fit dated.csv --like old.json -o new.json")
    for model in map(load_model, ["old.json", "new.json"]):
        confusion = model.usage_.validation.confusion
        assert model.usage_.validation.split == "time"
        assert confusion[:, 1].sum() / confusion.sum() == pytest.approx(0.1, abs=0.005)
        assert np.mean(model.predict(invoices(1, 20_000)) == "yes") == pytest.approx(0.1, abs=0.015)


@pytest.mark.parametrize("flags", ["", "--like old.json"])
def test_a_file_that_lacks_a_column_is_refused(flags):
    nblab("fit may.csv -o old.json")
    month(2).drop(columns="age").to_csv("july.csv", index=False)
    with pytest.raises(InputError, match="csv” lacks “age”"):
        nblab(f"fit may.csv july.csv {flags} -o new.json")


def test_scoring_compares_without_labels_and_is_quiet_when_nothing_moved(capsys):
    nblab(f"fit may.csv {NO_LEAK} -o m.json")
    month(2).drop(columns="y").to_csv("july.csv", index=False)
    capsys.readouterr()
    nblab("score m.json july.csv -o s.csv")
    said = capsys.readouterr().err
    assert "rows flagged as “yes”" in said
    assert "accuracy" not in said
    assert "moved" not in said
    nblab("score m.json june.csv -o s.csv")
    assert f"In “loan”, “yes” went from {(month(0)['loan'] == 'yes').mean():.0%} to 100%." in capsys.readouterr().err


@pytest.mark.parametrize("files", ["both.csv", "both.csv.gz", "both.parquet", "may.csv june.csv"])
def test_past_the_limit_every_row_is_counted(both, small_limit, files, capsys):
    nblab(f"fit {files} {NO_LEAK} -o m.json")
    assert "come from a sample of" in capsys.readouterr().err
    assert_is("m.json", NaiveBayes(families={"leak": "ignore"}).fit(*both), both[0])


@pytest.mark.parametrize(
    "flags", ["--tuned", "--model tan", "--model aode", "--model weighted", "--set families=kernel"]
)
def test_past_the_limit_every_model_of_counts_streams(both, small_limit, flags):
    nblab(f"fit both.csv {flags} {NO_LEAK} -o m.json")
    nblab("fit may.csv june.csv --like m.json -o new.json")
    for name in ("m.json", "new.json"):
        assert load_model(name).class_counts_.tolist() == both[1].value_counts().sort_index().tolist()


@pytest.mark.parametrize(("flags", "name"), [("--model logistic", "Logistic regression"), ("--set em=1", "EM")])
def test_past_the_limit_what_needs_all_rows_is_refused(small_limit, flags, name):
    with pytest.raises(InputError, match=f"^{name} needs all the rows"):
        nblab(f"fit both.csv {flags} -o m.json")


def test_a_sample_has_whole_rows_from_all_through_the_file():
    month(0, 4000).assign(n=range(4000)).to_csv("long.csv", index=False)
    sample = read_table(sample_content("long.csv", 0.25, size=5000)).frame
    assert sample["town"].nunique() == 3
    assert sample["n"].is_monotonic_increasing
    assert np.bincount(sample["n"] // 1000)[1:] == pytest.approx([250] * 3, abs=50)
