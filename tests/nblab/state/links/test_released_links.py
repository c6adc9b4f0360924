"""Links that have been handed out show the numbers that they showed. Each is a book's, or is worked out here."""

import pytest
from views import show, words

SCOTTISH = 7 / 13 * 1 / 9 * 4 / 9 * 4 / 9 * 6 / 9 * 5 / 9
ENGLISH = 6 / 13 * 4 / 8 * 4 / 8 * 3 / 8 * 4 / 8 * 4 / 8


@pytest.mark.parametrize(
    ("page", "link", "number"),
    [
        ("predict", {"data": "scottish", "alpha": 0}, 0.8076),
        ("predict", {"data": "weather", "alpha": 0, "ddof": 1}, 0.7921),
        ("predict", {"data": "china", "families": {"text": "bernoulli"}}, 0.8089),
        ("lessons", {"lesson": "zero", "step": 4, "reveal": 1}, SCOTTISH / (SCOTTISH + ENGLISH)),
    ],
)
def test_a_released_link_shows_its_number(page, link, number):
    assert f"{number:.4f}" in words(show(page, **link))
