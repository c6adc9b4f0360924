"""The families of p(x | class), a file for each, and the only table of them.

`base.py` says what a factor does, and `plan.py` gives each column its family. `tree.py` (TAN), `aode.py` and `pair.py`
relax the naive assumption. CONTRIBUTING.md has the recipe for a new family.
"""

from nbcore.factors.bernoulli import BERNOULLI
from nbcore.factors.categorical import BINNED, CATEGORICAL
from nbcore.factors.complement import COMPLEMENT
from nbcore.factors.gaussian import GAUSSIAN
from nbcore.factors.kernel import KERNEL
from nbcore.factors.multinomial import MULTINOMIAL
from nbcore.factors.poisson import POISSON
from nbcore.messages import message

FAMILIES = {
    family.name.template: family
    for family in (
        BERNOULLI,
        CATEGORICAL,
        MULTINOMIAL,
        GAUSSIAN,
        COMPLEMENT,
        POISSON,
        BINNED,
        KERNEL,
    )
}
IGNORE = "ignore"
FAMILY_LABELS = {name: family.name for name, family in FAMILIES.items()} | {IGNORE: message("ignore")}
