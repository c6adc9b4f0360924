import numpy as np
import pandas as pd
import pytest

from nbcore import LogisticRegression, NaiveBayes, TunedNaiveBayes, load_example, load_model
from nblab.commands import score
from nblab.web.launcher import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("scottish", "penguins"):
        X, y = load_example(name)
        X.join(y).to_csv(f"{name}.csv", index=False)
    return tmp_path


def nblab(line):
    main(line.split())


def test_barbers_query_through_both_commands(folder):
    (folder / "new.csv").write_text("football;porridge;whiskey;lager;shortbread\n0;1;1;0;1\n")
    nblab("fit scottish.csv --set alpha=0 --set threshold=0.9 --set find=scottish -o m.json")
    nblab("score m.json new.csv -o s.csv")
    (row,) = pd.read_csv("s.csv", sep=";").to_dict("records")
    assert (row["prediction"], row["p(scottish)"]) == ("english", pytest.approx(1440 / 1783))


@pytest.mark.parametrize(
    ("flags", "model"),
    [
        ("--tuned", TunedNaiveBayes()),
        ("--model aode", NaiveBayes(aode=True)),
        ("--model logistic", LogisticRegression()),
    ],
)
def test_each_model_is_the_one_that_python_fits(flags, model):
    X, y = load_example("penguins")
    nblab(f"fit penguins.csv --target species {flags} -o m.json")
    np.testing.assert_allclose(load_model("m.json").predict_proba(X), model.fit(X, y).predict_proba(X), atol=1e-3)


def test_batches_give_the_same_file_and_counts(folder, monkeypatch, capsys):
    nblab("fit penguins.csv --target species -o m.json")
    nblab("score m.json penguins.csv -o whole.csv")
    whole = capsys.readouterr()
    monkeypatch.setattr(score, "BATCH_BYTES", 2000)
    nblab("score m.json penguins.csv -o parts.csv")
    parts = capsys.readouterr()
    pd.testing.assert_frame_equal(pd.read_csv("parts.csv"), pd.read_csv("whole.csv"))
    gaps = pd.read_csv("penguins.csv").isna().sum().sum()
    assert f"Found {gaps} missing values" in whole.err
    assert f"Found {gaps} missing values" in parts.err
    assert "Rows: 344" in parts.out


def test_model_from_python_without_rules_keeps_codes_as_words(folder):
    NaiveBayes().fit(pd.DataFrame({"zip": ["07", "7", "x"], "n": [1.0, 2, 3]}), list("abb")).save("m.json")
    (folder / "new.csv").write_text("zip\n07\n7\n")
    nblab("score m.json new.csv -o s.csv")
    assert pd.read_csv("s.csv")["p(a)"].tolist() == pytest.approx([5 / 9, 5 / 21])


def test_fault_in_a_late_batch_leaves_the_earlier_output(folder, monkeypatch):
    nblab("fit penguins.csv --target species -o m.json")
    (folder / "new.csv").write_text((folder / "penguins.csv").read_text() + "Dream,1\n" + "Dream,1,2,3,4,male,Adelie\n")
    (folder / "s.csv").write_text("earlier")
    monkeypatch.setattr(score, "BATCH_BYTES", 2000)
    with pytest.raises(SystemExit, match=r"346.*--read ragged="):
        nblab("score m.json new.csv -o s.csv")
    assert (folder / "s.csv").read_text() == "earlier"
    nblab("score m.json new.csv -o s.csv --read ragged=drop")
    assert len(pd.read_csv("s.csv")) == 345


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit none.csv -o m.json", "no file called none.csv"),
        ("fit penguins.csv --target kind -o m.json", "no column “kind”.*“species”"),
        ("fit penguins.csv --set alpha=-1 -o m.json", "alpha=-1 cannot be used"),
        ("fit penguins.csv --set alhpa=1 -o m.json", "no setting “alhpa”"),
        ('fit penguins.csv --set families={"wing":"binned"} -o m.json', "cannot be used"),
        ("fit penguins.csv --target species --set threshold=0.2 -o m.json", "two classes"),
        ("fit penguins.csv -o none/m.json", "no folder none"),
        ("fit penguins.csv -o penguins.csv", "would be lost"),
        ("score penguins.csv scottish.csv -o s.csv", "not a model file"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(line, cause, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(SystemExit, match=cause):
        nblab(line)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
