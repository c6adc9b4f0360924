import shutil
import subprocess
import sys
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from views import figure, show

from nbcore import InputError
from nblab.documents import figures
from nblab.documents.latex import inline

MARKUP = "<b>x</b> & 5%_ $a$ \\input{y} [1]*#|"


def awkward(view):
    frame = pd.DataFrame(
        {MARKUP: ["u^", "u^", "v~", "v~"], "密度": [1, 2, 4, 7.5], "k": ["<i>}a</i>"] * 2 + ["好"] * 2}
    )
    return show("predict", frame, target="k", view=view)


class Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_a_users_text_stays_text_in_html_and_its_formulas():
    page = Reader(awkward("writeup").to_html())
    assert "i" not in page.tags
    assert "math" in page.tags
    assert MARKUP in page.text
    assert "s(<i>}a</i>)" in page.text


def test_a_users_text_stays_text_in_markdown():
    assert r"\<b\>x\</b\> \& 5%\_ \$a\$ \\input{y} \[1\]\*\#\|" in awkward("worked").to_markdown()


def test_a_users_text_stays_text_in_latex():
    assert r"\& 5\%\_ \$a\$ \textbackslash{}input\{y\}" in awkward("worked").to_latex()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs XeLaTeX, with ctex")
@pytest.mark.parametrize("view", ["writeup", "worked", "python"])
def test_latex_compiles_with_no_character_lost(view, tmp_path):
    (tmp_path / "a.tex").write_text(awkward(view).to_latex(), "utf-8")
    subprocess.run(["xelatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, check=True)
    assert "Missing character" not in (tmp_path / "a.log").read_text("utf-8", "replace")


def in_scripts(*levels):
    frame = pd.DataFrame({"город": levels * 2, "k": ["Αθήνα"] * len(levels) + ["서울 시"] * len(levels)})
    return show("predict", frame, target="k", view="worked").to_latex()


def test_latex_sets_a_greek_word_as_text_and_a_lone_symbol_as_maths():
    assert inline("α of Αθήνα") == r"\ensuremath{\alpha} of \inGreek{Αθήνα}"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs XeLaTeX, with ctex")
@pytest.mark.parametrize(("level", "lost"), [("Київ", False), ("北京", False), ("すし", False), ("ᚠᚢᚦ", True)])
def test_latex_draws_other_scripts_or_stops_at_the_letter(level, lost, tmp_path):
    (tmp_path / "a.tex").write_text(in_scripts(level, level + "2"), "utf-8")
    done = subprocess.run(["xelatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True)
    assert bool(done.returncode) == lost
    assert ("Missing character" in (tmp_path / "a.log").read_text("utf-8", "replace")) == lost


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_a_drawing_that_aborts_is_refused_and_the_next_one_works(monkeypatch):
    document = show("probabilities", "iris")
    priors = figure(document, "Class priors")
    start = subprocess.Popen
    figures.CONVERTER.stop()
    with monkeypatch.context() as patch:
        limited = ["sh", "-c", 'ulimit -c 0; ulimit -v 1000000; exec "$@"', "sh"]
        patch.setattr(subprocess, "Popen", lambda command, **options: start([*limited, *command], **options))
        with pytest.raises(InputError, match="could not be drawn"):
            figures.to_image(priors, "png")
        page = Reader(document.to_html())
        assert "could not be drawn" in page.text
        assert "table" in page.tags
    assert "Class priors" in figures.to_svg(priors)


def test_vega_comes_with_its_whole_licence():
    notice, _script = figures.vega_script().split("*/", 1)
    for part in ("University of Washington", "Redistributions in binary form", "POSSIBILITY OF SUCH DAMAGE", "Bostock"):
        assert part in " ".join(notice.split())


def test_a_saved_figure_has_its_title_and_legend():
    svg = figures.to_image(figure(show("probabilities", "iris"), "Class priors"), "svg").decode()
    assert "Class priors" in svg
    assert "role-legend" in svg


def test_a_png_is_sharp_and_a_pdf_is_one():
    priors = figure(show("probabilities", "iris"), "Class priors")
    assert Image.open(BytesIO(figures.to_image(priors, "png"))).width > 1800
    assert figures.to_image(priors, "pdf").startswith(b"%PDF")


def test_without_a_chinese_font_no_boxes_are_exported(monkeypatch):
    monkeypatch.setattr(figures, "_has_chinese_font", lambda: False)
    priors = figure(show("probabilities", "watermelon"), "Class priors")
    assert "是" in figures.to_image(priors, "svg").decode()
    with pytest.raises(InputError, match="no Chinese font"):
        figures.to_image(priors, "png")


@pytest.mark.slow
def test_the_example_notebook_displays_its_results():
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(Path(__file__).parents[3] / "docs" / "example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute()
    shown = [output.data["text/html"] for cell in notebook.cells for output in cell.get("outputs", ())]
    assert "0.8076" in shown[0]
    assert "data:image/svg+xml" in shown[0]
    assert "<table" in shown[-1]
