import json
from fractions import Fraction

import pandas as pd
import pytest

from nbcore import NaiveBayes
from nblab.web.launcher import main


@pytest.fixture
def homework(tmp_path):
    """Runs the command, and gives the text of each file that is then in the folder."""

    def run(names, *flags, folder="out"):
        roster = tmp_path / "roster.txt"
        roster.write_text(names, "utf-8")
        out = tmp_path / folder
        main(["homework", str(roster), "-o", str(out), *flags])
        return {path.relative_to(out).as_posix(): path.read_text("utf-8") for path in out.rglob("*.*")}

    return run


def test_key_agrees_with_the_model(homework):
    entries = json.loads(homework("甲\n乙\n丙", "--rule", "laplace-classes", "--zero")["key.json"])
    assert [entry["student"] for entry in entries] == ["甲", "乙", "丙"]
    for entry in entries:
        X = pd.DataFrame(entry["rows"])
        y = X.pop(entry["target"])
        model = NaiveBayes(alpha=entry["alpha"], class_alpha=entry["class_alpha"]).fit(X, y)
        expected = [float(Fraction(entry["posterior"][label])) for label in model.classes_]
        assert list(model.predict_proba(pd.DataFrame([entry["query"]]))[0]) == pytest.approx(expected)


def test_the_default_seed_is_random_and_the_key_records_it(homework):
    first, second = homework("甲\n乙"), homework("甲\n乙", folder="other")
    assert first["sheets.html"] != second["sheets.html"]
    seed = json.loads(first["key.json"])[0]["seed"]
    assert [name for name, text in sorted(first.items()) if seed in text] == ["key.html", "key.json"]
    assert homework("甲\n乙", "--seed", seed, folder="again") == first


def test_a_late_student_leaves_the_key_to_the_others_as_it_was(homework):
    before = json.loads(homework("甲\n乙")["key.json"])
    assert json.loads(homework("甲\n乙\n丙")["key.json"])[:2] == before


def test_a_key_without_its_seed_is_not_replaced_at_random(homework, tmp_path):
    key = tmp_path / "out/key.json"
    key.parent.mkdir()
    key.write_text('[{"student": "A"}]')
    with pytest.raises(SystemExit, match="Give --seed"):
        homework("A")
    assert key.read_text() == '[{"student": "A"}]'


def test_sheet_does_not_lead_to_its_key(homework):
    files = homework("甲\n乙", "--seed", "private words")
    posterior = max(json.loads(files["key.json"])[0]["posterior"].values(), key=Fraction)
    assert posterior in files["key.html"]
    for hint in (posterior, "private words", "href", "乙"):
        assert hint not in files["sheets/1-甲.html"]


def test_name_is_neither_a_path_nor_markup(homework):
    files = homework("../a\n<b>b</b>")
    assert sorted(name for name in files if "/" in name) == ["sheets/1-a.html", "sheets/2-b-b-b.html"]
    assert "&lt;b&gt;b" in files["sheets.html"]


def test_sheets_left_from_another_roster_are_pointed_out(homework, capsys):
    homework("甲")
    homework("乙")
    assert "does not cover, such as 1-甲.html" in capsys.readouterr().out


def test_empty_roster_writes_nothing(homework, tmp_path):
    with pytest.raises(SystemExit, match=r"^nblab: "):
        homework("")
    assert not (tmp_path / "out").exists()


def test_answers_that_were_filled_in_are_spared_and_marked(homework, tmp_path):
    files = homework("id,name\n01,甲\n02,乙", "--points", "6", "--title", "Week 3")
    posterior = json.loads(files["key.json"])[0]["posterior"]
    head, first, second = files["answers.csv"].splitlines()
    filled = "\n".join([head, first[:-2] + "".join(f",{p}" for p in posterior.values()), second])
    (tmp_path / "out/answers.csv").write_text(filled, "utf-8")
    assert homework("id,name\n01,甲\n02,乙\n03,丙", "--points", "6")["answers.csv"] == filled
    main(
        ["mark", *(str(tmp_path / "out" / name) for name in ("key.json", "answers.csv")), "-o", str(tmp_path / "m.csv")]
    )
    marks = pd.read_csv(tmp_path / "m.csv", dtype=str, keep_default_na=False)
    assert marks[["id", "mark"]].to_numpy().tolist() == [["01", "1.0"], ["02", ""], ["03", ""]]  # 2 of 12 lines
    assert "Handed in nothing: “乙”, “丙”" in (tmp_path / "m-report.html").read_text("utf-8")
