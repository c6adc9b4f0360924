import re

import numpy as np
import pandas as pd
import pytest

import nbcore
from nbcore import InputError, NaiveBayes, load_example, read_table
from nbcore.advice.target import class_column
from nbcore.export.scoring import score_table
from nbcore.export.scripts import Source, nbcore_script, scoring_script
from nbcore.export.sklearn_script import sklearn_script
from nbcore.tables.examples import EXAMPLES

SKLEARN = {"var_floor": 0, "var_smoothing": 1e-9}
BOTH = [
    *((name, {}, {}) for name in EXAMPLES if name not in ("digits", "penguins", "votes")),
    ("scottish", {"alpha": np.float64(0.3), "class_alpha": 2}, {"lager": None, "whiskey": 7}),
    ("scottish", {"class_prior": {"english": 0.9, "scottish": 0.1}}, {}),
    ("scottish", {"class_prior": {"english": 1, "scottish": 0}}, {}),
    ("scottish", {"families": "multinomial"}, {"whiskey": None}),
    ("scottish", {"families": {"lager": "complement", "whiskey": "complement"}}, {}),
    ("tennis", {"alpha": 0}, {"Outlook": "Overcast"}),
    ("tennis", {}, {"Outlook": "Foggy", "Wind": np.nan}),
    ("tennis", {"class_alpha": 1}, dict.fromkeys(EXAMPLES["tennis"].query)),
    ("weather", {"class_alpha": 1, "families": {"humidity": "categorical", "windy": "ignore"}}, {}),
    ("weather", {"families": {"humidity": "kernel"}}, {"humidity": None}),
    ("cancer", SKLEARN, {"worst area": None}),
    ("iris", {"class_prior": {"setosa": 0.2, "versicolor": 0.7, "virginica": 0.1}}, {}),
    ("digits", {"families": "gaussian", **SKLEARN}, {}),
    ("digits", {"families": "multinomial", "tfidf": True}, {"pixel_3_3": None}),
    ("digits", {"families": "complement", "normalise_weights": True}, {}),
    ("digits", {"families": "categorical"}, {}),
    ("china", {"alpha": 0}, {}),
    ("spam", {"stop_words": "english", "segment": True, "word_pairs": True}, {"subject": "the free 非常满意 😀"}),
    *(
        ("spam", {"families": family, **options}, row)
        for family in ("multinomial", "complement", "bernoulli")
        for options, row in [
            ({"tfidf": True, "class_alpha": 50}, {"subject": "ＦＲＥＥ don’t 免费 a zzzz"}),
            ({"word_pairs": True, "max_words": 700, "lowercase": False}, {}),
            ({"min_count": 3, "alpha": 0.1}, {}),
            ({}, {"subject": None}),
        ]
    ),
]
OURS_ALONE = [
    ("penguins", {}, {}, "missing values"),
    ("votes", {"gap_levels": ["crime"]}, {}, "missing values"),
    ("tennis", {"tan": True, "tan_root": "Wind"}, {}, "tree"),
    ("scottish", {"alpha": 0}, {}, "NaN"),
    ("tennis", {"alpha": 0, "zero_probability": 0.001}, {}, "replace"),
    ("tennis", {"level_alpha": {"Wind": {"Strong": 4}}}, {}, "one α"),
    ("china", {"alpha": 0}, {"text": "Tokyo Macao"}, "every class"),
    ("iris", {"ddof": 1}, {}, "n − 1"),
    ("iris", {"shared_variance": True}, {}, "share"),
    ("digits", {"families": "gaussian"}, {}, "floor"),
    ("iris", {"families": "binned"}, {}, "binned"),
    ("iris", {"families": "kernel"}, {}, "kernel"),
    ("digits", {"families": "poisson"}, {}, "poisson"),
]


def run(script):
    variables = {}
    with np.errstate():  # restores what a script sets
        exec(script, variables)
    return variables["proba"]


def check(source, model, row, writers=(nbcore_script, sklearn_script)):
    expected = model.predict_proba(pd.DataFrame([row], columns=model.columns_))[0]
    for write in writers:
        script = write(source, model, row)
        assert run(script) == pytest.approx(expected, rel=1e-6, abs=1e-12)
        (names,) = re.findall(r"^from nbcore\S* import (.*)", script, re.MULTILINE)
        assert set(names.split(", ")) <= set(nbcore.__all__)


@pytest.mark.parametrize(("example", "settings", "edits"), BOTH)
def test_both_scripts_give_the_models_answer(example, settings, edits):
    check(Source(example), NaiveBayes(**settings).fit(*load_example(example)), EXAMPLES[example].query | edits)


@pytest.mark.parametrize(("example", "settings", "edits", "reason"), OURS_ALONE)
def test_scikit_learn_script_is_refused_rather_than_wrong(example, settings, edits, reason):
    model, row = NaiveBayes(**settings).fit(*load_example(example)), EXAMPLES[example].query | edits
    check(Source(example), model, row, [nbcore_script])
    with pytest.raises(InputError, match=reason):
        sklearn_script(Source(example), model, row)


@pytest.mark.parametrize("write", [nbcore_script, sklearn_script])
def test_script_prints_mannings_answer(write, capsys):
    run(write(Source("china"), NaiveBayes().fit(*load_example("china")), EXAMPLES["china"].query))
    yes, no = 3 / 4 * (3 / 7) ** 3 / 14**2, 1 / 4 * (2 / 9) ** 5
    assert capsys.readouterr().out == f"no: {no / (yes + no):.6f}\nyes: {yes / (yes + no):.6f}\n"


@pytest.mark.parametrize("write", [nbcore_script, sklearn_script])
@pytest.mark.parametrize(("p", "called"), [(0.2, "Yes"), (0.21, "No")])
def test_script_applies_the_threshold(write, p, called, capsys):
    model = NaiveBayes(alpha=0).fit(*load_example("tennis"))  # Mitchell's day has p(Yes) = 0.205
    run(write(Source("tennis"), model, EXAMPLES["tennis"].query, ("Yes", p)))
    assert capsys.readouterr().out.endswith(f"At the threshold: {called}\n")


def second_file(path, text, threshold=None):
    path.write_text(text)
    model = NaiveBayes(alpha=0).fit(*load_example("tennis"))
    scored = score_table(model, read_table(path).frame, "PlayTennis", threshold=threshold)
    return scoring_script(Source("tennis"), model, Source(file=str(path)), scored, threshold)


@pytest.mark.parametrize(("threshold", "called"), [(None, ["No", "Yes"]), (("Yes", 0.2), ["Yes", "Yes"])])
def test_script_scores_a_second_file(tmp_path, monkeypatch, threshold, called):
    monkeypatch.chdir(tmp_path)
    days = "id;wind;Outlook;Humidity;Temperature\n7;Strong;Sunny;High;Cool\n8;Weak;Overcast;;Hot\n"
    run(second_file(tmp_path / "days.csv", days, threshold))
    written = pd.read_csv("scored.csv", sep=";")
    assert written[["id", "prediction"]].to_dict("list") == {"id": [7, 8], "prediction": called}
    assert written["p(No)"].tolist() == pytest.approx([0.795, 0], abs=5e-4)


def test_script_matches_spellings_as_the_app_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(second_file(tmp_path / "days.csv", "Outlook,id\nSUNNY,1\nRain,2\n"))
    assert pd.read_csv("scored.csv")["p(No)"].tolist() == pytest.approx([3 / 5, 2 / 5])


def test_generator_options_are_kept():
    options = {"rows": 30, "noise": 0.9, "seed": 4}
    check(Source("blobs", options, target="class"), NaiveBayes().fit(*load_example("blobs", **options)), {"x1": 0.2})


@pytest.mark.parametrize(
    ("example", "target", "bins"), [("tennis", "Wind", 4), ("iris", "sepal width", 12), ("wine", "ash", None)]
)
def test_another_column_can_be_the_class(example, target, bins):
    X, y = load_example(example)
    frame = X.join(y)
    model = NaiveBayes(**SKLEARN).fit(frame.drop(columns=target), class_column(frame[target], bins)[0])
    check(Source(example, target=target, class_bins=bins), model, frame.drop(columns=target).iloc[3].to_dict())


@pytest.mark.parametrize("target", ["class", 'say "hi"', "w [kg]"])
def test_awkward_names_levels_and_files_survive(tmp_path, target):
    rng = np.random.default_rng(0)
    levels = ["it's", '"""', "a\\n\\", "two\nlines", "{x}", "青绿", "'); raise SystemExit #"]
    frame = pd.DataFrame({name: rng.choice(levels, 90) for name in ["class", 'say "hi"', "色泽", "a\\b", "x\ny"]})
    frame["w [kg]"], frame["flag"] = rng.normal(size=90), rng.choice([True, False], 90)
    frame["it's"] = [" ".join(rng.choice(["red", "it's", "我们", "b", "Tea", "x1"], 8)) for _ in range(90)]
    frame.loc[5, ["it's"]] = frame.loc[7, [target]] = None
    path = tmp_path / "o'clock 数据 {0}.csv"
    frame.to_csv(path, sep=";", index=False)
    options, bins = {"separator": ";", "missing": ["-"]}, 3 if target == "w [kg]" else None
    frame = read_table(path, **options).frame
    X, y = frame.drop(columns=target), class_column(frame[target], bins)[0]
    prior = dict.fromkeys(y.dropna(), 1 / y.nunique())
    model = NaiveBayes(families={"色泽": "categorical"}, text=["it's"], class_prior=prior).fit(X, y)
    for i in range(4, 8):
        check(Source(None, options, str(path), target, bins), model, X.iloc[i].to_dict())


def test_file_name_appears_only_as_a_literal():
    name = 'C:\\new\n"it\'s".csv'
    script = nbcore_script(Source(file=name, target="y"), NaiveBayes().fit(*load_example("china")), {})
    assert name in compile(script, "script", "exec").co_consts
