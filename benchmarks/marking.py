"""How long a class's answers take to mark, against the time that its sheets take to draw.

    python benchmarks/marking.py [STUDENTS]

The simulated student of the tests fills in every line to three digits. Every second one makes a usual mistake.
"""

import sys
import time
from pathlib import Path

from nblab.teaching.homework import assign, key_json, mark_class, read_answers, read_key

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.nblab.teaching.homework.student import Student

MISTAKES = (None, "no-smoothing", None, "no-prior", None, "wrong-denominator", None, "not-normalised")


def main(students: int = 2000) -> None:
    start = time.process_time()
    assignments = assign([f"student {n}" for n in range(students)], "benchmark")
    drawing = time.process_time() - start
    key = key_json(assignments).encode()
    ids = [line.id for line in assignments[0].paper.lines(assignments[0].exercise)]
    rows = [["name", *ids]]
    for n, assignment in enumerate(assignments):
        answers = Student(assignment.exercise, MISTAKES[n % len(MISTAKES)], "three digits").answers
        rows.append([assignment.student, *(answers.get(id, "") for id in ids)])
    file = "\n".join(map(",".join, rows)).encode()
    start = time.process_time()
    mark_class(read_key(key), read_answers(file)).gradebook()
    marking = time.process_time() - start
    print(f"Processor seconds: marking {marking:.1f}, drawing {drawing:.1f}. Ratio: {marking / drawing:.1f}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
