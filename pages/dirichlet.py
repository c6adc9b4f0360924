from nbui import controls
from nbui.shell import page
from nbui.views import beliefs, dirichlet, row_by_row, smoothing

with page("dirichlet", "What is smoothing, really?") as lab:
    controls.views(
        lab,
        table=("u + count = û", dirichlet.whole_table),
        density=("Prior and posterior", beliefs.pickers, beliefs.densities),
        rows=("Row by row", beliefs.pickers, row_by_row.film),
        alpha=("As α grows", smoothing.alpha_curve),
    )
