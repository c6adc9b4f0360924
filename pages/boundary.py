from nbui import controls
from nbui.shell import page
from nbui.views import boundary, log_odds, painting

with page("boundary", "Where does each model draw the line?") as lab:
    controls.views(
        lab,
        panels=("Side by side", boundary.options, boundary.side_by_side),
        lines=("On one chart", boundary.options, boundary.both_lines),
        odds=("All features", log_odds.options, log_odds.all_features),
        paint=("Paint points", painting.studio),
    )
