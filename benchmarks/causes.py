"""How often the homework checker names the cause of a generated mistake, names another, or faults a right answer.

    python benchmarks/causes.py [EXERCISES FOR EACH MISTAKE]

The simulated student of the tests does the arithmetic, rounds each line, and carries on with what they wrote.
"""

import random
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

from nblab.teaching.homework import Exercise, check

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.nblab.teaching.homework.student import MISTAKES, PENS, Student, exercise_for

FIRST_SEED = 1000  # the tests use lower ones
OUTCOMES = ("its cause", "its cause and another", "no cause", "passed as rounding", "another's")


def handed_in(exercise: Exercise, mistake: str | None, pen: str, way: str) -> dict[str, str]:
    """Every line as the pen writes it; or one posterior, worked with all its digits and then rounded."""
    if way == "every line":
        return Student(exercise, mistake, pen).answers
    exact = Student(exercise, mistake).answers
    return {"posterior/0": format(float(Fraction(exact["posterior/0"])), pen)} if "posterior/0" in exact else {}


def outcome(exercise: Exercise, mistake: str, answers: dict[str, str]) -> str:
    mark = check(exercise, answers).first_wrong
    if mark is None:
        return "passed as rounding"
    named = [getattr(cause, "id", "") for cause in (mark.cause, *mark.other_causes) if cause]
    if mistake.partition(":")[0] in named:
        return "its cause" if len(named) == 1 else "its cause and another"
    return "another's" if named else "no cause"


def row(name: str, counts: Counter[str]) -> str:
    shares = " | ".join(f"{counts[kind] / counts.total():.1%}" for kind in OUTCOMES)
    return f"| {name} | {counts.total():,} | {shares} |"


def main(size: int) -> None:
    ways = [("every line", pen) for pen in PENS] + [("the posterior alone", pen) for pen in ("#.4g", "#.3g", ".2f")]
    by_way: dict[tuple[str, str], Counter[str]] = {way: Counter() for way in ways}
    by_mistake: dict[str, Counter[str]] = {mistake: Counter() for mistake in MISTAKES}
    right: Counter[bool] = Counter()
    chance: dict[int, Counter[bool]] = {digits: Counter() for digits in (2, 3, 4)}
    draws = random.Random(0)
    for mistake in MISTAKES:
        for seed in range(FIRST_SEED, FIRST_SEED + size):
            exercise = exercise_for(mistake, seed)
            for way, pen in ways:
                sound, answers = (handed_in(exercise, made, pen, way) for made in (None, mistake))
                right[check(exercise, sound).all_right or not sound] += 1
                if not answers.items() <= sound.items():  # a mistake that changes no digit cannot be seen
                    found = outcome(exercise, mistake, answers)
                    by_way[way, pen][found] += 1
                    by_mistake[mistake][found] += way == "every line"
            for digits, named in chance.items():
                if mark := check(exercise, {"posterior/0": f"{draws.random():.{digits}f}"}).first_wrong:
                    named[bool(mark.cause)] += 1
    print("| Handed in | Mistakes |", " | ".join(OUTCOMES), "|")
    print(*(row(", ".join(way), counts) for way, counts in by_way.items()), sep="\n")
    print(row("every line, all pens", sum(by_mistake.values(), Counter())), end="\n\n")
    print(*(row(mistake, counts) for mistake, counts in by_mistake.items()), sep="\n")
    print(f"\nRight answers marked wrong: {right[False]} of {right.total():,}")
    for digits, named in chance.items():
        print(f"Random posteriors of {digits} decimals given a cause: {named[True]} of {named.total():,}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 15)
