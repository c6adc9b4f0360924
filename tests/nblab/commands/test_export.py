import pytest

from nblab.web.launcher import main


@pytest.mark.parametrize("suffix", ["html", "md", "tex"])
def test_worked_solution_has_barbers_answer(suffix, tmp_path):
    out = tmp_path / f"solution.{suffix}"
    main(["export", "http://localhost:8501/predict?data=scottish&alpha=0", "-o", str(out)])
    assert "0.8076" in out.read_text("utf-8")


def test_report_on_a_file(tmp_path):
    (tmp_path / "pets.csv").write_text("sound,pet\n" + "bark,dog\nmeow,cat\n" * 10)
    main(["export", "/report", "--file", str(tmp_path / "pets.csv"), "-o", str(tmp_path / "report.md")])
    assert "100.0%" in (tmp_path / "report.md").read_text("utf-8")


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_figure_of_the_screen(suffix, start, tmp_path, capsys):
    main(["export", "/predict?data=tennis", "--figure", "1", "-o", str(tmp_path / f"figure.{suffix}")])
    assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(start)
    assert "Evidence waterfall" in capsys.readouterr().out


def test_parameter_that_cannot_be_used_is_told(tmp_path, capsys):
    main(["export", "/predict?alpha=-1", "-o", str(tmp_path / "solution.md")])
    assert "alpha=-1 cannot be used" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["/nowhere", "-o", "a.html"], "no page"),
        (["/predict", "-o", "a.docx"], r"\.html"),
        (["/predict", "-o", "a.svg", "--figure", "9"], "1: Evidence waterfall"),
        (["/predict?data=upload", "-o", "a.html"], "--file"),
        (["/predict", "--file", "none.csv", "-o", "a.html"], "none.csv"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=cause):
        main(["export", *arguments])
    assert list(tmp_path.iterdir()) == []
