import gzip
import json
import re
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import pytest

from nblab.language import _, use_language
from nblab.state.storage.lessons import parse_lesson
from nblab.state.study import Study
from nblab.teaching import offline
from nblab.teaching.offline import lesson_files
from nblab.web.launcher import main

LESSON = """
title = "<b>Tennis</b>"
set = { data = "tennis", alpha = 0 }
[[steps]]
title = "</script>"
text = "<i>Sunny</i>"
show = "solution"
"""


def recording(html):
    return json.loads(gzip.decompress(b64decode(re.search(r'id="recording"[^>]*>([^<]*)', html)[1])))


def test_a_live_figure_is_recorded_once_as_its_counts():
    """Of Mitchell's 14 days, 5 have no game."""
    found = recording(lesson_files({"t": parse_lesson(LESSON.replace("solution", "model"))}, [])[0]["t.html"])
    ((screen,),) = [scene["screens"] for scene in found["scenes"]]
    (figure,) = found["store"][screen]["live"]
    assert found["store"][figure]["counts"] == [5, 9]


def test_authors_text_stays_text_and_a_lesson_called_index_is_kept():
    written, _faults = lesson_files({"index": parse_lesson(LESSON)}, [])
    assert set(written) == {"index.html", "index-lesson.html"}
    assert all("<b>Tennis" not in html for html in written.values())
    assert "<i>Sunny" not in json.dumps(recording(written["index-lesson.html"]))


def test_lesson_that_cannot_be_played_is_named():
    written, faults = lesson_files({"mine": parse_lesson(LESSON.replace("solution", "nothing"))}, [])
    assert list(written) == ["index.html"]
    assert "“mine” is left out" in faults[0]
    assert "“mine” is left out" in written["index.html"]


def test_controls_give_way_to_the_limit_of_size(monkeypatch):
    text = LESSON + 'controls = ["alpha"]'
    whole = lesson_files({"t": parse_lesson(text)}, [])[0]["t.html"]
    packed = len(re.search(r'id="recording"[^>]*>([^<]*)', whole)[1])
    scripts = len((offline.vega_script() + offline.live_script()).encode())
    monkeypatch.setattr(offline, "FRAME", offline.LARGEST - scripts - packed + 1)
    smaller = lesson_files({"t": parse_lesson(text)}, [])[0]["t.html"]
    assert len(recording(smaller)["scenes"][0]["screens"]) == 1 < len(recording(whole)["scenes"][0]["screens"])


def test_language_of_the_address_is_spoken(tmp_path):
    main(["export", "/lessons?lesson=zero&lang=zh", "-o", str(tmp_path / "out")])
    html = (tmp_path / "out" / "zero.html").read_text("utf-8")
    with use_language("zh"):
        assert f">{_('All lessons')}</a>" in html
    assert '<html lang="zh">' in html


def test_unknown_lesson_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="no lesson “none”"):
        main(["export", "/lessons?lesson=none", "-o", str(tmp_path / "out")])


def test_list_of_lessons_offers_a_zip_once_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(offline, "load_lessons", lambda: ({"t": parse_lesson(LESSON)}, []))
    (button,) = offline.offline_download(Study())
    *_about, download = offline.offline_download(Study().having(**button.change))
    assert ZipFile(BytesIO(download.content())).namelist() == ["t.html", "index.html"]
