"""The list of pages."""

import streamlit as st

from nbui.shell import ICON
from nbui.state import state

# Every page is one click away. nbui/static/page.css names their groups: look, use, judge and teach.
PAGES = ["data", "probabilities", "weights", "dirichlet", "boundary", "predict", "compare", "graph", "lessons"]


def main() -> None:
    if not state().touched:  # the browser keeps these, and would redraw everything on hearing them again
        st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=280)
    overview = st.Page("pages/overview.py", title="Naive Bayes Lab", default=True)
    others = [st.Page(f"pages/{name}.py", title=name.title()) for name in PAGES]
    st.navigation([overview, *others], position="top").run()


# Given a function, Streamlit runs it even on a fresh server's first visit to a deep link.
app = st.App(main)

if __name__ == "__main__" and st.runtime.exists():  # run as a plain script, as AppTest does
    main()
