import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from nbcore import InputError, NaiveBayes, load_example, read_table
from nbcore.advice.target import class_column
from nbcore.export.scoring import score_table


def table(text, **options):
    return read_table(text.encode(), **options).frame


def tennis(**settings):
    return NaiveBayes(alpha=0, **settings).fit(*load_example("tennis"))


def two_levels(first, second, **settings):
    """By Laplace's rule, p(a) is 3/4 at the first level and 1/4 at the second."""
    return NaiveBayes(**settings).fit(pd.DataFrame({"x": [first, first, second, second]}), list("aabb"))


def test_names_and_levels_match_whatever_their_case_spacing_and_order():
    scored = score_table(tennis(), table("wind,HUMIDITY,Out look,Temperature,day\nSTRONG,high,sunny,Cool,15"), "Play")
    assert scored.frame["p(No)"].item() == pytest.approx(0.795, abs=5e-4)  # Mitchell
    assert list(scored.frame)[4:] == ["day", "prediction", "p(No)", "p(Yes)"]
    assert "“Out look” as “Outlook”" in scored.notes[0]
    assert "1 column: “day”" in scored.notes[1]
    assert scored.predictions is None


def test_probabilities_and_score_are_scikit_learns():
    X, y = load_example("iris")
    scored = score_table(NaiveBayes().fit(X[::2], y[::2]), X.join(y)[1::2], y.name)
    peer = GaussianNB(var_smoothing=0).fit(X[::2], y[::2])
    assert scored.frame.iloc[:, -3:].to_numpy() == pytest.approx(peer.predict_proba(X[1::2]))
    assert scored.predictions.accuracy == peer.score(X[1::2], y[1::2])
    assert scored.notes == []


@pytest.mark.parametrize(
    ("levels", "cell", "p"),
    [
        (("1", "more"), 1, 0.75),
        ((1, 2), "1", 0.75),
        ((1.5, 2), "1,5", 0.75),
        (("007", "008"), 7.0, 0.75),
        ((7, 8), "007", 0.75),
        (("yes", "no"), "YES", 0.75),
        (("y", "n"), "Y", 0.75),
        (("true", "false"), "TRUE", 0.75),
        ((True, False), "TRUE", 0.75),
        (("TRUE", "FALSE"), True, 0.75),
        (("a", "A"), "A", 0.25),
        (("007", "07"), 7, 0.5),
        (("007", "008"), "07", 0.5),
    ],
)
def test_levels_match_across_types_unless_that_is_a_guess(levels, cell, p):
    scored = score_table(two_levels(*levels), pd.DataFrame({"x": [cell]}), "y")
    assert scored.frame["p(a)"].item() == pytest.approx(p)
    assert any("never saw" in note for note in scored.notes) == (p == 0.5)


def test_unseen_level_is_not_taken_for_a_gap_that_is_a_level():
    scored = score_table(two_levels("u", None, gap_levels=["x"]), pd.DataFrame({"x": ["U", None, "new"]}), "y")
    assert scored.frame["p(a)"].tolist() == pytest.approx([0.75, 0.25, 0.5])


@pytest.mark.parametrize("settings", [{}, {"tan": True}, {"families": "kernel"}])
def test_words_among_numbers_and_missing_columns_are_gaps(settings):
    model = NaiveBayes(**settings).fit(*load_example("iris"))
    scored = score_table(model, pd.DataFrame({"petal width": ["0.2", "wide", None, "inf"]}), "species")
    assert scored.frame["prediction"][0] == "setosa"
    assert scored.frame["p(setosa)"][1:].tolist() == pytest.approx([1 / 3] * 3)
    assert all(
        part in " ".join(scored.notes) for part in ["lacks 3 columns", "1 missing value in", "2 cells with something"]
    )


def test_unknown_words_are_counted():
    model = NaiveBayes(word_pairs=True).fit(*load_example("china"))
    assert "3 words" in score_table(model, pd.DataFrame({"text": ["Paris Tokyo Paris", "Rome"]}), "y").notes[0]


@pytest.mark.parametrize("text", ["u,p\nv,q", "a,u,p\nb,v,q"])
def test_headerless_files_match_by_position_with_or_without_the_class(text):
    train = table("a,u,p\na,u,p\nb,v,q\nb,v,q", header=False)
    model = NaiveBayes().fit(train.iloc[:, 1:], train["column 1"])
    assert score_table(model, table(text, header=False), "column 1").frame["p(a)"].tolist() == pytest.approx([0.9, 0.1])


def test_file_with_no_feature_in_common_is_refused():
    with pytest.raises(InputError, match="Outlook"):
        score_table(tennis(), table("Play,b\nYes,2"), "Play")


def test_users_columns_are_kept_as_they_are():
    frame = pd.DataFrame({"x": ["U"], "prediction": ["mine"], "p(a) 2": [7]}, index=[9])
    found = score_table(two_levels("u", "v"), frame, "y").frame
    pd.testing.assert_frame_equal(found.iloc[:, :3], frame)
    assert list(found)[3:] == ["prediction 3", "p(a) 3", "p(b) 3"]


def test_ties_and_impossible_rows_are_remarked_on():
    model = NaiveBayes(alpha=0).fit(pd.DataFrame({"x": list("uuvv"), "z": list("uuvv")}), list("aabb"))
    remarks = score_table(model, pd.DataFrame({"x": ["u", None, "u"], "z": ["u", None, "v"]}), "y").frame["remark"]
    assert (remarks[0], "tie" in remarks[1], "ruled out" in remarks[2]) == ("", True, True)


def test_unknown_classes_are_counted_against_the_score():
    frame = pd.DataFrame({"x": list("uvuvu"), "Y": ["A", "b", "c", "c", None]})
    scored = score_table(two_levels("u", "v"), frame, "y")
    assert scored.predictions.truth.tolist() == [0, 1, -1, -1, -1]
    assert "2 rows of a class that training never saw (“c”)" in scored.notes[-1]
    assert "50.0%" in scored.notes[-1]
    assert score_table(two_levels("u", "v"), frame[2:], "y").predictions is None


def test_numeric_class_is_binned_as_in_training():
    y, edges = class_column(pd.Series([1, 2, 3, 4]), 2)
    model = NaiveBayes().fit(pd.DataFrame({"x": list("uuvv")}), y)
    frame = pd.DataFrame({"x": "u", "y": [-9, 2.5, 2.6, 99, np.nan]})
    assert score_table(model, frame, "y", edges).predictions.truth.tolist() == [0, 0, 1, 1, -1]


@pytest.mark.parametrize(
    ("p", "expected", "accuracy"), [(0, "bb", 0.5), (0.25, "bb", 0.5), (0.75, "ab", 1), (1, "aa", 0.5)]
)
def test_threshold_decides_the_prediction_and_the_score(p, expected, accuracy):
    frame = pd.DataFrame({"x": ["u", "v"], "y": ["a", "b"]})
    scored = score_table(two_levels("u", "v"), frame, "y", threshold=("b", p))
    assert "".join(scored.frame["prediction"]) == expected
    assert scored.predictions.accuracy == scored.predictions[::-1].accuracy == accuracy


@pytest.mark.parametrize("threshold", [("c", 0.5), ("a", 2)])
def test_bad_threshold_is_refused(threshold):
    with pytest.raises(InputError, match="threshold"):
        score_table(two_levels("u", "v"), pd.DataFrame({"x": ["u"]}), "y", threshold=threshold)
