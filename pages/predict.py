from nbui import controls
from nbui.shell import page
from nbui.views import libraries, python, query, scoring, solution

with page("predict", "Why did this row get this answer?") as lab:
    controls.views(
        lab,
        worked=("Worked solution", query.editor, solution.in_full),
        libraries=("Other libraries", query.editor, libraries.conventions),
        python=("Show the Python", query.editor, python.both_scripts),
        file=("Score a file", scoring.second_file),
    )
