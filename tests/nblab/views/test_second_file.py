"""Scoring a file on the Predict page, and the model in the export menu."""

import io
import runpy

import duckdb
import numpy as np
import pandas as pd
import pytest
from views import words

from nbcore import InputError, LogisticRegression, NaiveBayes, load_example, load_model
from nbcore.export.saving import model_text
from nblab.documents import Button, Control, Download, Fold
from nblab.documents.document import Document
from nblab.export_menu import models
from nblab.pages import PAGES, blocks_of
from nblab.state.links.choices import Choices
from nblab.state.storage.items import Item
from nblab.state.study import Study
from nblab.state.study.arriving import receive, settled
from nblab.state.study.handover import receive_for_scoring
from nblab.state.study.sources import DataSources

PAY = b"pay;town;buys\n" + b"".join(
    f"{pay}.000,5;{town};{buys}\n".encode()
    for pay, town, buys in zip(range(30, 42), "ABAABABBABBB", ["no"] * 6 + ["yes"] * 6, strict=True)
)
BARBER = b"shortbread,lager,whiskey,porridge,football\n1,0,1,1,0\n"  # Scottish with probability 1440/1783


def study_of(second, first=None, **link):
    sources = DataSources()
    choices = Choices({"data": "scottish", "view": "file"} | link)
    if first:
        choices = choices.having(data="upload", source=sources.user_store.put(Item("file", first, "first.csv")))
    return given(Study(choices, sources), second, "second.csv")


def given(study, content, name):
    changes = receive_for_scoring(study.sources, Item("file", content, name), study.choices)
    return changed(study, changes)


def changed(study, changes):
    return Study(settled(Study(study.choices.changed(changes), study.sources), by_control=True)[0], study.sources)


def page(study):
    return Document("", list(blocks_of(PAGES["predict"], study)))


def download(document, label):
    return next(block for block in document.find(Download) if block.label == label).content()


def predictions(study):
    return pd.read_csv(io.BytesIO(download(page(study), "Download the predictions")))


def test_barbers_query_in_a_file():
    scored = predictions(study_of(BARBER, alpha=0))
    assert scored["p(scottish)"][0] == pytest.approx(1440 / 1783)


def test_second_file_is_read_like_the_first():
    scored = predictions(study_of(b"town,pay\nA,31.000\n", PAY))
    assert scored["prediction"].tolist() == ["no"]
    assert scored["p(no)"].equals(predictions(study_of(b"town,pay\nA,31000\n", PAY))["p(no)"])


def test_download_has_the_cells_as_written():
    file = download(page(study_of(b"id;pay\n007;31.000,50\n", PAY)), "Download the predictions")
    assert file.splitlines()[1].startswith(b"007;31.000,50;no;0,")


def test_logistic_regression_leaves_the_app_fitted_on_all_rows(monkeypatch):
    monkeypatch.setattr("nblab.state.study.dataset.sample_size", lambda *_: 6)
    study = study_of(PAY, PAY, use="logistic")
    X, y = study.source.frame.drop(columns="buys"), study.source.frame["buys"]
    assert len(study.data.picked) < len(y)
    expected = LogisticRegression().fit(X, y).predict_proba(X)[:, 0]
    file = download(page(study), "Download the predictions")
    assert pd.read_csv(io.BytesIO(file), sep=";", decimal=",")["p(no)"].tolist() == pytest.approx(expected, abs=1e-4)


def test_values_far_outside_training_are_noted():
    assert "1 value far outside what training saw, in “pay”" in words(page(study_of(b"pay\n31\n", PAY)))


@pytest.mark.parametrize(("cost", "called"), [(4.1, "scottish"), (4.3, "english")])
def test_costs_decide_the_answer_the_file_and_the_saved_model(cost, called):
    """The odds are 1440 : 343, or 4.198."""
    study = study_of(BARBER, alpha=0, costs={"english": {"scottish": cost}})
    assert predictions(study)["prediction"].tolist() == [called]
    assert f"Your costs call it {called}" in words(page(study.having(view=None)))
    saved = load_model(download(Document("", list(models(study))), "JSON").encode())
    assert saved.predict([[1, 0, 1, 1, 0]]).tolist() == [called]


def test_accuracy_follows_costs_merges_and_frequencies():
    first = b"x,n,kind\nu,9,a\nv,9,b\nv,9,c\n"
    second = b"x,n,kind\nu,1,a\nv,2,c\nu,7,c\n"
    link = {"target": "kind", "frequency": "n", "merge": {"c": "b"}}
    assert "accuracy is 30.0%" in words(page(study_of(second, first, **link)))
    assert "accuracy is 90.0%" in words(page(study_of(second, first, **link, costs={"b": {"a": 1000}})))


def test_saved_model_scores_in_place_of_the_sidebars():
    X, y = load_example("scottish")
    file = model_text(NaiveBayes(alpha=0).fit(X, y).using(threshold=("scottish", 0.9))).encode()
    study = given(study_of(BARBER, data="iris", classifier="weighted"), file, "barber.json")
    assert predictions(study)[["prediction", "p(scottish)"]].values.tolist() == [
        ["english", pytest.approx(1440 / 1783)]
    ]
    assert "fitted weight" not in words(page(study))
    assert receive(study.sources, Item("file", file, "barber.json"), Choices())["saved"] == study["saved"]


def test_damaged_model_is_refused_and_not_kept():
    sources = DataSources()
    file = model_text(NaiveBayes().fit(*load_example("tennis"))).encode()
    with pytest.raises(InputError, match="damaged"):
        receive(sources, Item("file", file[:300], "m.json"), Choices())
    assert sources.user_store.arrivals() == []


def test_unreadable_file_can_be_mended():
    study = study_of(BARBER + b"1,0\n" + BARBER.split(b"\n")[1])
    assert "was not scored" in words(page(study))
    ragged = next(block for block in page(study).find(Control) if block.label == "Rows of the wrong length")
    assert len(predictions(changed(study, ragged.change("drop")))) == 2


@pytest.mark.parametrize("name", ["second", "saved"])
def test_link_without_its_file_asks_for_it(name):
    assert "not in the link" in words(page(Study(Choices({"data": "iris", "view": "file", name: "0" * 12}))))


@pytest.mark.parametrize(
    "link",
    [
        *({"classifier": kind} for kind in ("naive", "weighted", "tuned", "tan", "aode")),
        {"use": "logistic"},
        {"use": "logistic", "target": "body_mass_g"},
        {"use": "logistic", "frequency": "n"},
        {"classifier": "weighted", "frequency": "n"},
        {"costs": {"Chinstrap": {"Adelie": 500}}},
        {"merge": {"Gentoo": "Adelie"}, "threshold": 0.02},
    ],
    ids=str,
)
def test_script_model_file_and_sql_agree_with_the_page(link, tmp_path, monkeypatch):
    X, y = load_example("penguins")
    X = X.assign(n=X.index % 3 + 1).join(y)
    first, second = X[::2].to_csv(index=False).encode(), X[1::4].to_csv(index=False).encode()
    study = study_of(second, first, **{"target": "species"} | link)
    ours = predictions(study)
    answers = ["prediction", *(name for name in ours if name.startswith("p("))]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "first.csv").write_bytes(first)
    (tmp_path / "second.csv").write_bytes(second)
    (tmp_path / "script.py").write_text(download(page(study), "Download the script"), "utf-8")
    runpy.run_path("script.py")
    pd.testing.assert_frame_equal(pd.read_csv("scored.csv")[answers], ours[answers], atol=1e-3)
    menu = Document("", list(models(study)))
    np.testing.assert_allclose(load_model(download(menu, "JSON").encode()).predict_proba(X[1::4]), ours[answers[1:]])
    in_database = duckdb.connect().register("new_rows", X[1::4]).sql(download(menu, "Download the SQL")).df()
    pd.testing.assert_frame_equal(in_database[answers], ours[answers], check_dtype=False, atol=1e-9)


def test_menu_says_what_sql_cannot_express():
    (fold,) = Document("", list(models(Study(Choices({"data": "china"}))))).find(Fold)
    assert "SQL cannot split the text" in words(Document("", fold.opened()))


def penguins_in_two():
    X, y = load_example("penguins")
    frame = X.join(y).assign(seen="2024-03-01").sample(frac=1, random_state=0)
    late = frame["island"].eq("Dream") & (np.arange(len(frame)) % 3 > 0)
    return frame[~late], frame[late]


def test_new_rows_are_compared_with_training():
    old, new = (part.to_csv(index=False).encode() for part in penguins_in_two())
    said = words(page(study_of(new, old, target="species")))
    assert "Then, cross-validated" in said
    assert "most of all “island”" in said
    assert "moved" not in words(page(study_of(old, old, target="species")))


def test_added_rows_are_learnt_with_every_choice_kept():
    old, new = penguins_in_two()
    shouted = new.assign(species=new["species"].str.upper()).rename(columns=str.upper)
    choices = {"target": "species", "alpha": 3, "families": {"sex": "ignore"}}
    study = study_of(shouted.to_csv(index=False).encode(), old.to_csv(index=False).encode(), **choices)
    (button,) = (button for button in page(study).find(Button) if button.label == "Add these rows")
    after = changed(study, button.change(study.choices))
    both = pd.concat([old, new])
    expected = NaiveBayes(alpha=3, families={"sex": "ignore"}).fit(both.drop(columns="species"), both["species"])
    np.testing.assert_allclose(after.model.predict_proba(both), expected.predict_proba(both))
    assert f"from {len(old)} rows, and the new one from 344" in words(page(after))
    assert "Add these rows" not in [button.label for button in page(after).find(Button)]


def test_a_file_is_scored_by_all_rows_and_added_rows_bring_a_new_test_split():
    old, new = penguins_in_two()
    files = (frame.to_csv(index=False).encode() for frame in (new, old))
    study = study_of(*files, target="species", test=True, tested="classifier=naive")
    assert f"from {len(old)} rows" in words(page(study))
    assert "kept out" not in words(page(study))
    (button,) = (button for button in page(study).find(Button) if button.label == "Add these rows")
    assert changed(study, button.change(study.choices))["tested"] is None
