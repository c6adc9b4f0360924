from nbui import controls
from nbui.shell import page
from nbui.text import theory
from nbui.views import linear_working, query, weights

with page("weights", "Why is this a linear model?") as lab:
    with linear_working.if_linear(lab):
        controls.views(
            lab,
            pair=("Two classes", weights.pair_options, weights.weight_pictures, weights.two_classes),
            each=("Each class", weights.options, weights.weight_pictures, weights.each_class),
            counts=("From the counts", linear_working.one_weight),
            row=("One row", query.editor, linear_working.one_row),
        )
    theory("Why the score is linear, step by step", linear_working.derivations)
