from nbui import controls
from nbui.shell import page
from nbui.views import dependence, graph, one_draw, sampling, tree

with page("graph", "What does the model assume, and what if that is wrong?") as lab:
    controls.views(
        lab,
        graph=("The graph", graph.both_graphs),
        draw=("Draw one row", one_draw.steps),
        sample=("Draw many", sampling.many),
        pairs=("Is it true?", dependence.heat_map),
        tree=("Grow a tree", tree.growing),
    )
