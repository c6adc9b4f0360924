"""A view as a lesson shows it: whole, or only the parts of it that a step is about."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from nblab.documents import Block, Blocks, Columns, Figure, Legend, Live
from nblab.documents.blocks import on_screen
from nblab.state.storage.lessons import Scene
from nblab.state.study import Study
from nblab.teaching.lessons.scenes import MODEL, view_of
from nblab.views.overview import live_model
from nblab.views.shared.live import columns_in_view

USUAL_PARTS = ("prior", "counts", "sum", "answer")


def shown(study: Study, scene: Scene) -> Iterable[Block]:
    """What a scene puts under the step's words."""
    if scene.show == MODEL:
        return [_model(study, scene)]
    view = view_of(scene.show)(study)
    return _some_charts(list(view), scene.charts) if scene.charts else view


def _some_charts(view: Sequence[Block], numbers: Sequence[int]) -> Sequence[Block]:
    """Side by side, with their legend. A view that lacks them says why, and so is shown whole."""
    charts = [block for block in on_screen(view) if isinstance(block, Figure)]
    chosen = [chart for number, chart in enumerate(charts, 1) if number in numbers]
    legends = [block for block in view if isinstance(block, Legend)]
    return [Columns(chosen), *legends[:1]] if chosen else view


def _model(study: Study, scene: Scene) -> Live:
    """Its still form gives away no more than it does."""
    parts = scene.parts or USUAL_PARTS
    columns = [name for name in scene.lines if name in study.features.names] or columns_in_view(study)
    figure = live_model(study, columns, has_plane="plane" in parts)

    def counted() -> Blocks:
        if "prior" in parts:
            yield from view_of("priors")(study)
        for column in columns if "counts" in parts else ():
            yield from view_of("feature")(study.having(feature=column))

    table = f"{figure.model['table']} {study['reveal']}"  # Back from the answer also ends pointing at it
    model = {**figure.model, "figure": "lesson", "parts": parts, "table": table}
    return replace(figure, content=figure.content if "answer" in parts else counted, model=model)
