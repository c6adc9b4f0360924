from nbui.shell import page
from nbui.text import fold
from nbui.views import probabilities

with page("probabilities", "What does each feature look like in each class?") as lab:
    probabilities.headline(lab)
    probabilities.options(lab)
    probabilities.mean_pictures(lab)
    probabilities.gallery(lab)
    probabilities.pooling_notes(lab)
    fold("How much each feature says about the class", lambda: probabilities.ranking(lab))
