from streamlit.testing.v1 import AppTest

from nblab.web import run_queue


def long_work():
    import sys

    import streamlit as st

    from nblab.web.run_queue import show_progress

    with show_progress(st.container(), "Working") as progress:
        for _ in range(sys.getrecursionlimit() + 1):
            progress(0.5)


def test_bar_can_be_updated_any_number_of_times(monkeypatch):
    monkeypatch.setattr(run_queue, "PATIENCE", -1)
    assert not AppTest.from_function(long_work).run(timeout=60).exception
