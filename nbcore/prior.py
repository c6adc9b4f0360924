"""The probability of each class before any evidence."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nbcore.dirichlet import posterior_mean
from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.settings import Settings, require
from nbcore.utils.arrays import Floats


def class_prior(counts: Floats, classes: Sequence[Any], settings: Settings) -> Floats:
    """(n_k + class_alpha) / (N + K class_alpha), or the user's own."""
    if settings.class_prior is None:
        return posterior_mean(counts, settings.class_alpha)
    given = dict(settings.class_prior) if hasattr(settings.class_prior, "keys") else {}
    unknown = [name for name in given if name not in classes]
    if unknown:
        raise InputError(
            message(
                "class_prior names the unknown class {name}; give one probability for each class.",
                name=quoted(unknown[0]),
            ),
            "class_prior",
        )
    for name in classes:
        if name not in given:
            raise InputError(
                message(
                    "class_prior has no probability for the class {name}; give one probability for each class.",
                    name=quoted(name),
                ),
                "class_prior",
            )
        require(message("class_prior for {name}", name=quoted(name)), given[name], 0, 1)
    prior = np.array([given[name] for name in classes], dtype=float)
    if abs(prior.sum() - 1) > 0.011:
        raise InputError(
            message("class_prior adds up to {total:g}; make it add up to 1.", total=float(prior.sum())),
            "class_prior",
        )
    return prior / prior.sum()
