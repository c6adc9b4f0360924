"""From an upload to a better model."""

import re

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.slow


def test_a_few_clicks_lead_from_a_model_that_loses_to_one_that_wins(screen):
    """A rare class, and the same weak evidence eight times over."""
    rng = np.random.default_rng(0)
    rare = rng.random(1500) < 0.15
    sign = rng.normal(1.5 * rare)
    table = pd.DataFrame({f"copy {i}": (sign + rng.normal(0, 0.1, len(sign))).round(3) for i in range(8)})
    visitor = screen().open("").upload(table.assign(label=np.where(rare, "yes", "no")).to_csv(index=False))
    visitor.shows("Flag the top").click("Both classes matter alike").shows("Always guessing no does better")
    visitor.main.get_by_text("Make it better").first.click()
    visitor.shows("Keep a test split").click("Show the tuning steps")
    visitor.shows("Tuning improves").click("Use the tuned model")
    scores = re.search(r"right on (\S+)% of held-out rows, against (\S+)% .* is (\S+)% sure", visitor.text)
    right, majority, sure = map(float, scores.groups())
    assert right > majority
    assert sure == pytest.approx(right, abs=2)
    visitor.go("overview").shows("Tuned naive Bayes, from")


def test_a_view_that_has_moved_opens_its_new_home(screen):
    visitor = screen().open("compare", data="votes", view="threshold", threshold=0.9).shows("at the rings")
    assert "/improve?" in visitor.page.url
    assert "threshold=0.9" in visitor.page.url
