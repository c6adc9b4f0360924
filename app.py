"""The app. Each page is a file in `pages/`, and `nblab/pages.py` lists them."""

import streamlit as st
from starlette.middleware import Middleware

from nblab.web.access import KnownHosts, VisitorCookie
from nblab.web.phones import phone_routes
from nblab.web.screen import draw_screen
from nblab.web.server import CompressedAssets, settled
from nblab.web.uploads import HeldUploads

app = st.App(
    draw_screen,
    routes=phone_routes(),
    lifespan=settled,
    middleware=[Middleware(layer) for layer in (KnownHosts, VisitorCookie, CompressedAssets, HeldUploads)],
)

if __name__ == "__main__" and st.runtime.exists():  # run as a plain script, as AppTest does
    draw_screen()
