"""The list of pages."""

import streamlit as st
from starlette.middleware import Middleware

from nbui import navigation
from nbui.relay import relayed

GROUPS = {
    "Naive Bayes Lab": ["overview"],
    "look": ["data", "probabilities", "weights", "dirichlet", "boundary"],
    "use": ["predict"],
    "judge": ["compare", "graph"],
    "teach": ["lessons"],
}


def main() -> None:
    navigation.show(GROUPS).run()


# Given a function, Streamlit runs it even on a fresh server's first visit to a deep link.
app = st.App(main, middleware=[Middleware(relayed)])

if __name__ == "__main__" and st.runtime.exists():  # run as a plain script, as AppTest does
    main()
