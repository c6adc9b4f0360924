"""What the player needs to make a step's words follow a live figure, by the rules of `lessons/wording.py`."""

import json
from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

from nblab.documents.html import fragment
from nblab.formats import FORMULA
from nblab.state.storage.lessons import PLACEHOLDER, UNCHANGED, Lesson, Step, choices_of
from nblab.state.study import Study
from nblab.teaching.lessons.scenes import Keys, measure
from nblab.teaching.lessons.wording import GESTURES, Passage, filled, in_language, laid_out, passages, scripted
from nblab.views.shared.live import live_figure

SLOT = "\ue003"  # a private character, on both sides of a number that the player fills in
# The gestures that can move a number. Any that is not listed can be moved by all.
MOVED_BY = {"rows": (), "features": (), "mean": (), "deviation": (), "cost": (), "factors": ("query",)}
IN_THE_BROWSER = ("setting", "prior", "probability", "conditional", "count", "u_hat", "weight", "bias")

Keep = Callable[[Any], int]  # stores a value, and gives its position


def following(study: Study, lesson: Lesson, step: Step, changes: Mapping[str, Any], keep: Keep) -> dict[str, Any]:
    """`scripts` has the words' HTML for each choice, in each passage, between its text (0) and its `otherwise` (1)."""
    parts = passages(step, study["reveal"])
    studies = [scripted(study, part.scene, changes) for part in parts]
    numbers = [_numbers(at, lesson, part, keep) for at, part in zip(studies, parts, strict=True)]

    def texts(i: int, is_otherwise: int) -> list[str]:
        def written(name: str) -> str:
            return f"{SLOT}{i} {name}{SLOT}" if "where" in numbers[i][name] else numbers[i][name]["written"]

        return [filled(text, lesson.numbers, written) for text in parts[i].texts(bool(is_otherwise))]

    scripts = {}
    for chosen in product((0, 1), repeat=len(parts)):
        said = [text for i, is_otherwise in enumerate(chosen) for text in texts(i, is_otherwise)]
        scripts["".join(map(str, chosen))] = fragment(laid_out(*said)).split(SLOT)
    rules = [_rules(part) | {"numbers": own} for part, own in zip(parts, numbers, strict=True)]
    return {"passages": rules, "scripts": scripts}


def _rules(passage: Passage) -> dict[str, Any]:
    needs = passage.scene.needs or ()
    return {
        "pinned": [kind for kind in GESTURES if kind in passage.pinned],
        "follows": [kind for kind, names in GESTURES.items() if passage.follows(names[0])],
        "unchanged": [need.removesuffix(UNCHANGED) for need in needs if need.endswith(UNCHANGED)],
        "claims": [need.split() for need in needs if not need.endswith(UNCHANGED)],
        "hasOtherwise": bool(passage.scene.otherwise),
    }


def _numbers(study: Study, lesson: Lesson, passage: Passage, keep: Keep) -> dict[str, dict[str, Any]]:
    """Each has its value, and if the browser can work it out again, a model and `where` in that it is."""
    text = " ".join(map(in_language, [*passage.texts(False), passage.scene.otherwise]))
    claimed = [side for need in passage.scene.needs or () for side in need.split()]
    typeset = PLACEHOLDER.findall(" ".join(FORMULA.findall(text)))
    numbers = {}
    for name in dict.fromkeys([*PLACEHOLDER.findall(text), *claimed]):
        if keys := lesson.numbers.get(name):
            found = measure(study, name, keys)
            own = choices_of(keys.get("set", {}))
            moved_by = [kind for kind in MOVED_BY.get(keys["of"], GESTURES) if kind not in own]
            numbers[name] = {"value": json.dumps(found.value), "written": found.written, "movedBy": moved_by}
            if name not in typeset and keys["of"] in IN_THE_BROWSER:
                numbers[name] |= _located(study.having(**own), keys, keep)
    return numbers


def _located(study: Study, keys: Keys, keep: Keep) -> dict[str, Any]:
    """For MEASURES of `nblab/live/lesson.js`. Nothing, if no line of the live model has this number."""
    model = json.loads(live_figure(study, "lesson", "", list).to_json()) | {"words": None, "table": None}
    where: dict[str, Any] = {"of": keys["of"], "pair": [int(k) for k in study.classes.pair()[::-1]]}
    if "class" in keys:
        where["k"] = study.classes.names.index(str(keys["class"]))
    if keys.get("name", "alpha") != "alpha" or (keys["of"] in ("weight", "bias") and not model["linear"]):
        return {}
    if column := keys.get("feature", keys.get("term")):
        ids = [line["id"] for line in model["lines"]]
        wanted = f"{column}:{keys['word']}" if "word" in keys else f":{column}"
        if wanted not in ids:
            return {}
        where["line"] = ids.index(wanted)
        line = model["lines"][where["line"]]
        cells = [str(level.get("cell")) for level in line.get("levels", ())]
        if "term" in keys:
            is_found = line.get("absent") is not None
        elif "word" in keys:
            is_found, where["level"] = bool(cells), len(cells) - 1
        elif is_found := str(keys["value"]) in cells and not line.get("given"):
            where["level"] = cells.index(str(keys["value"]))
        if not is_found:
            return {}
    return {"model": keep(model), "where": where}
