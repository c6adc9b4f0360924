"""What every command promises: inputs stay, results are whole, and a way to stop or to answer is there."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nbcore import load_model
from nblab.formats import shell_words
from nblab.web.launcher import main

TABLE = "色泽,好瓜\n青绿,是\n乌黑,否\n青绿,是\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    Path("t.md").write_text(TABLE, "utf-8")
    main(["fit", "t.md", "-o", "m.json"])


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def in_a_process(line, first="", **variables):
    program = f"{first}\nfrom nblab.web.launcher import main\nmain()"
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])} | variables
    return subprocess.run([sys.executable, "-c", program, *line.split()], capture_output=True, env=env)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit t.md --output=~/t.md", "would be lost"),
        ("fit ~/t.md -o t.md", "would be lost"),
        ("score m.json t.md --output=./~/m.json", "would be lost"),
        ("export / --file t.md --output=~/t.md", "would be lost"),
        ("fit t.md -o ~nosuchuser/m.json", "no folder ~nosuchuser"),
        ("score ~nosuchuser/m.json t.md -o s.csv", "~nosuchuser"),
        ("~nosuchuser/t.md", "no file called"),
    ],
)
def test_every_spelling_of_a_path_is_understood(line, cause):
    before = contents()
    with pytest.raises(SystemExit, match=cause):
        main(line.split())
    assert contents() == before


def test_homework_spares_a_roster_in_its_folder():
    Path("key.json").write_text("Ann\nBo\n")
    before = contents()
    with pytest.raises(SystemExit, match="would be lost"):
        main(["homework", "key.json", "-o", "."])
    assert contents() == before


@pytest.mark.parametrize("output", ["old", "new/week"])
def test_homework_on_a_full_disk_changes_nothing(output, monkeypatch):
    Path("roster").write_text("Ann\nBo\n")
    main(["homework", "roster", "-o", "old", "--seed", "1"])
    before, room = contents(), [None] * 3

    def fsync(_descriptor):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(SystemExit, match=r"key\.html: No space"):
        main(["homework", "roster", "-o", output, "--seed", "2"])
    assert contents() == before


@pytest.mark.skipif(os.name != "nt", reason="only Windows will not replace an open file")
def test_output_that_is_open_elsewhere_is_named():
    before = contents()
    with Path("m.json").open("rb"), pytest.raises(SystemExit, match=r"m\.json: .* close it"):
        main(["fit", "t.md", "-o", "m.json", "--set", "alpha=2"])
    assert contents() == before


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_while_writing_leaves_nothing(number):
    before = contents()
    first = f"import os, signal\nsignal.signal(2, signal.default_int_handler)\nos.fsync = lambda _: signal.raise_signal({number})"  # noqa: E501
    done = in_a_process("score m.json t.md -o s.csv", first)
    assert (done.returncode, done.stderr, contents()) == (128 + number, b"", before)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_while_loading_gives_no_traceback():
    first = "import signal, sys\nsignal.signal(2, signal.default_int_handler)\n"
    first += (
        "sys.addaudithook(lambda event, about: event == 'import' and about[0] == 'numpy' and signal.raise_signal(2))"
    )
    done = in_a_process("fit t.md -o m.json", first)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, b"")


@pytest.mark.slow
def test_a_pipe_in_a_legacy_code_page_takes_any_name():
    done = in_a_process("fit t.md -o m.json", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0
    assert "好瓜".encode("unicode_escape") in done.stdout


def doubtful_tables():
    rng = np.random.default_rng(0)
    y = np.arange(60) % 2
    counts = pd.DataFrame(rng.poisson(0.15 + 0.3 * (np.arange(24) % 2 == y[:, None]))).add_prefix("w")
    measured = rng.normal(120, 9, (2, 60)).round(1) * (np.arange(60) % 7 > 0)
    clinic = pd.DataFrame({"glucose": measured[0], "it's": measured[1], "cough": np.where(y, "x", "")})
    return {"counts": counts.assign(label=y), "clinic": clinic.assign(label=y)}


def split_by_the_shell(line):
    program = "import json, sys; print(json.dumps(sys.argv[1:]))"
    return json.loads(subprocess.check_output(f'"{sys.executable}" -c "{program}" {line}', shell=True))


def test_printed_words_pass_through_the_shell():
    words = ["./西瓜 (1).csv", 'families={"R&D":"binned","age>30":"ignore"}', ";", r"\t", r'"a\"b"', "c:\\", "", "it's"]
    assert split_by_the_shell(shell_words(*words)) == words


@pytest.mark.parametrize("answer", ["Yes", "No"])
@pytest.mark.parametrize(("name", "questions"), [("counts", 1), ("clinic", 3)])
def test_fit_takes_the_answers_that_it_offers(name, questions, answer, capsys):
    doubtful_tables()[name].to_csv("d.csv", index=False)
    capsys.readouterr()
    main(["fit", "d.csv", "-o", "m.json"])
    flags = re.findall(rf"(?m)^  {answer}.*?: (--.*)$", capsys.readouterr().err)
    assert len(flags) == questions
    main(["fit", "d.csv", "-o", "m.json", *split_by_the_shell(" ".join(flags))])
    assert "?" not in capsys.readouterr().err
    model = load_model("m.json")
    if (name, answer) == ("counts", "Yes"):
        assert flags == ["--set families=multinomial"]
        assert set(model.settings_.families.values()) == {"multinomial"}
    if (name, answer) == ("clinic", "Yes"):
        assert [model.usage_.rules.columns[column].gaps for column in ("glucose", "it's")] == [("0",), ("0",)]
        assert list(model.settings_.gap_levels) == ["cough"]
