"""Scoring a file, and taking the model away, with a real uploader and real downloads."""

import pandas as pd
import pytest

pytestmark = pytest.mark.slow
BARBER = b"shortbread,lager,whiskey,porridge,football\n1,0,1,1,0\n"  # Scottish with probability 1440/1783


def give(tab, name, content):
    tab.main.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    return tab.shows(name).settle()


def downloaded(tab, label):
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name=label).click()
    return download.value.path()


def test_model_is_saved_in_one_browser_and_scores_in_another(screen):
    first = screen().open("predict", data="scottish", alpha=0).click("Save and export")
    first.page.get_by_text("The model, as a file or SQL").click()
    model = downloaded(first, "JSON").read_bytes()
    second = screen().open("predict", data="iris", view="file")
    give(second, "barber.json", model)
    give(second, "stranger.csv", BARBER)
    second.page.reload()
    second.shows("1 row of stranger.csv was classified").settle()
    assert pd.read_csv(downloaded(second, "Download the predictions"))["p(scottish)"][0] == pytest.approx(1440 / 1783)
