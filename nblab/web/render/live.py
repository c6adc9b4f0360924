"""Live figures, whose gestures change the address once they are over."""

from functools import partial
from typing import Any

import streamlit as st

from nblab.documents import Live
from nblab.live import live_script
from nblab.state.study.gestures import after_gestures
from nblab.state.study.sources import DataSources
from nblab.web import address
from nblab.web.render.canvas import Canvas, render

# It has no data, so Streamlit sends it to a browser only once.
SCRIPT = f"{live_script()}\nexport default () => {{}};"
MOUNT = """
export default async function ({ parentElement, data, setStateValue }) {
  await customElements.whenDefined("nb-live");
  const figure = parentElement.querySelector("nb-live");
  figure.send = (changes) => setStateValue("changes", changes);
  figure.show(JSON.parse(data.model), data.acknowledged);
}
"""


@render.register
def _live(block: Live, canvas: Canvas) -> None:
    key = canvas.key(f"live-{block.model['figure']}")
    st.components.v2.component("live-script", js=SCRIPT)(key=f"script-{key}")
    figure = st.components.v2.component("live", html="<nb-live></nb-live>", js=MOUNT, isolate_styles=False)
    data = {"model": block.to_json(), "acknowledged": _acknowledged().get(key, 0)}
    figure(key=key, data=data, on_changes_change=address.queued(_take_changes, key, canvas.study.sources))


def _acknowledged() -> dict[str, int]:
    """The id of the last change that was taken from each figure."""
    return st.session_state.setdefault("acknowledged", {})


def _take_changes(key: str, sources: DataSources) -> None:
    """A figure sends each change until it is acknowledged, so none is lost when two come within one run."""
    sent: list[dict[str, Any]] = st.session_state[key]["changes"] or []
    acknowledged = _acknowledged()
    new = [entry for entry in sent if entry["id"] > acknowledged.get(key, 0)]
    if not new:
        address.keep()
        return
    address.change(partial(after_gestures, [entry["change"] for entry in new], sources))
    acknowledged[key] = new[-1]["id"]
