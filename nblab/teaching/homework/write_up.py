"""An exercise and its worked solution as blocks. Whatever the solution prints can be typed back as an answer."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction

from nblab.documents import Blocks, Heading, Sentence, Table, b, say
from nblab.formats import listing, number
from nblab.language import _, translate
from nblab.state.links.params import KIND_NAMES
from nblab.teaching.homework.exercise import DEVIATION, MEAN, PRIOR, TOTAL, VARIANCE, Exercise, shown, shown_value
from nblab.teaching.homework.lines import Line, Number, Ratio
from nblab.teaching.homework.working import Working

LARGEST_DENOMINATOR = 10**7  # beyond it, a fraction tells a reader nothing
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def question(exercise: Exercise) -> Blocks:
    """All that is needed to work the exercise, and nothing of its answer."""
    yield task(exercise)
    yield rows_table(exercise)
    yield rule_sentence(exercise)


def task(exercise: Exercise) -> Sentence:
    """What is asked. Where the table has no rows to put the query under, it is said here."""
    target = b(_target(exercise))
    cells = [
        _has_value(exercise, name, cell) for name, cell in zip(exercise.columns, exercise.query, strict=True) if cell
    ]
    return say(
        _("Use naive Bayes to find the probability of each value of {target} for the query.", target=target),
        exercise.facts and cells and _("The query is {cells}.", cells=listing(map(b, cells), len(cells))),
    )


def _target(exercise: Exercise) -> str:
    """Counts and probabilities seldom name their class column, so the word is ours."""
    return _("class") if exercise.facts and exercise.target == "class" else shown(exercise, exercise.target)


def rows_table(exercise: Exercise, marked: Collection[int] = (), bold: Collection[int] = ()) -> Table:
    """The numbered rows, then the query. Rows in `marked` are highlighted, and those in `bold` have a bold class."""
    if exercise.facts:
        return _facts_table(exercise, marked)
    used = [j for j, kind in enumerate(exercise.kinds) if kind != "ignore"]
    rows = []
    for i, row in enumerate(exercise.rows):
        label = shown(exercise, row[-1])
        rows.append([i + 1, *(shown(exercise, row[j]) for j in used), b(label) if i in bold else label])
    query = [exercise.query[j] if exercise.kinds[j] in KIND_NAMES else "" for j in used]
    rows.append([b(_("query")), *(shown(exercise, cell) for cell in query), "?"])
    names = [shown(exercise, name) for name in (*(exercise.columns[j] for j in used), exercise.target)]
    return Table([_("row"), *names], rows, totals=1, marked=tuple(marked), title=_("The table and the query"))


def _facts_table(exercise: Exercise, marked: Collection[int]) -> Table:
    amounts = {fact[:3]: _exact(fact.amount) for fact in exercise.facts}
    rows = [
        [_entry_name(exercise, *entry), *(amounts.get((*entry, label), "") for label in exercise.classes)]
        for entry in exercise.entries
    ]
    corner = _("count") if exercise.counted else _("probability")
    return Table([corner, *exercise.classes], rows, marked=tuple(marked), title=_("What the question gives"))


def _entry_name(exercise: Exercise, column: str, value: str) -> str:
    if not column:
        return {PRIOR: _("prior"), TOTAL: _("total")}.get(value) or _("texts")
    kind = exercise.kinds[exercise.columns.index(column)]
    if kind == "number":
        moments = {MEAN: _("mean"), VARIANCE: _("variance"), DEVIATION: _("standard deviation")}
        return f"{column}: {moments[value]}"
    return value if kind == "counts" else _has_value(exercise, column, value)


def _has_value(exercise: Exercise, column: str, value: str) -> str:
    return f"{column} = {translate(shown_value(exercise, value))}"


def rule_sentence(exercise: Exercise) -> Sentence:
    """How each kind of column is to be treated, and the smoothing."""
    return say(*_about_columns(exercise), *_about_smoothing(exercise), _about_priors(exercise))


def _about_columns(exercise: Exercise) -> Iterator[str]:
    rule = exercise.rule
    if columns := _columns_of(exercise, "frequency"):
        yield _("Each row counts as many times as its {column} says.", column=columns)
    if (columns := _columns_of(exercise, "number")) and exercise.facts:
        yield _("Use a Gaussian in each class for {columns}.", columns=columns)
    elif columns:
        yield _(
            "Use a Gaussian in each class for {columns}, with the variance over {divisor}.",
            columns=columns,
            divisor="n − 1" if rule.ddof else "n",
        )
    if (columns := _columns_of(exercise, "counts")) and rule.once:
        yield _("In {columns}, count a word once in each text (the binary multinomial model).", columns=columns)
    elif columns:
        yield _("In {columns}, count every occurrence of a word (the multinomial model).", columns=columns)
    if columns := _columns_of(exercise, "presence"):
        yield _("In {columns}, each word is present or absent (the Bernoulli model).", columns=columns)


def _about_smoothing(exercise: Exercise) -> Iterator[str]:
    rule = exercise.rule
    if not exercise.counted or (rule.alpha and not {"category", "counts", "presence"} & set(exercise.kinds)):
        return
    if not rule.alpha:
        yield _("Do not smooth the factors.")
    elif rule.m_estimate:
        p = _exact(rule.p) if rule.p else _("1 / the number of values")
        yield _(
            "Use the m-estimate (count + m × p) / (total + m), with m = {m} and p = {p}.", m=_exact(rule.alpha), p=p
        )
    else:
        yield _("Smooth the factors: add α = {alpha} to each count.", alpha=number(float(rule.alpha)))
    if rule.slot and "counts" in exercise.kinds:
        yield _("The vocabulary has one more slot, for any word that the table lacks.")
    if rule.slot and "presence" in exercise.kinds:
        yield _("A word that the table lacks has a count of 0.")
    if rule.slot and "category" in exercise.kinds:
        yield _("A value that the table lacks counts as one more value of its column.")


def _about_priors(exercise: Exercise) -> str:
    rule = exercise.rule
    if rule.priors:
        priors = [f"p({label}) = {_exact(p)}" for label, p in exercise.given_priors.items()]
        return _("The priors are given: {priors}.", priors=listing(priors, len(priors)))
    if exercise.given_priors or not exercise.counted:
        return ""
    if rule.class_alpha:
        alpha = number(float(rule.class_alpha))
        return _("Smooth the class prior: add {alpha} to the count of each class.", alpha=alpha)
    return _("Do not smooth the class prior.")


def _columns_of(exercise: Exercise, kind: str) -> str:
    names = [name for name, its_kind in zip(exercise.columns, exercise.kinds, strict=True) if its_kind == kind]
    return listing((b(translate(shown(exercise, name))) for name in names), most=len(names))


def answer(exercise: Exercise, working: Working) -> Sentence:
    """The likeliest class and its probability, and whatever was left out on the way."""
    names = [b(shown(exercise, label)) for label in working.winners]
    if not names:
        return say(*working.notes, role="answer")
    p = value_text(working.posterior[working.winners[0]])
    if len(names) > 1:
        verdict = _("{classes} tie, each with probability {p}.", classes=listing(names, len(names)), p=p)
    else:
        verdict = _("The likeliest class is {name}, with probability {p}.", name=names[0], p=p)
    return say(verdict, *working.notes, role="answer")


def class_workings(exercise: Exercise, working: Working) -> Blocks:
    """For each class, a table from its prior down to its posterior."""
    lines = {line.id: line for line in working.lines}
    for label in exercise.classes:
        own = [line for line in working.lines if line.label == label]
        rows = [[line.title, arithmetic(line, lines), value_text(line.value)] for line in own]
        title = class_title(exercise, label)
        totals = sum(line.step in ("product", "posterior") for line in own)
        yield Heading(title)
        yield Table([_("line"), _("working"), _("result")], rows, totals, title=title, wraps=True)


def class_title(exercise: Exercise, label: str) -> str:
    """Such as "play = yes"."""
    return f"{translate(_target(exercise))} = {translate(shown(exercise, label))}"


def value_text(value: Number) -> str:
    """A fraction where there is a short one, and a decimal.

    >>> value_text(Fraction(1, 4)), value_text(Fraction(1, 3)), value_text(0.12345678), value_text(Fraction(0))
    ('1/4 = 0.25', '1/3 ≈ 0.3333', '≈ 0.1235', '0')
    """
    decimal = _decimal(value)
    if not isinstance(value, Fraction) or value.denominator > LARGEST_DENOMINATOR:
        return f"≈ {decimal}"
    if value.denominator == 1:
        return _exact(value)
    sign = "=" if Fraction(decimal.replace("−", "-")) == value else "≈"
    return f"{str(value).replace('-', '−')} {sign} {decimal}"


def arithmetic(line: Line, lines: Mapping[str, Line]) -> str:
    """The sum that gives a line, in numbers."""
    inputs = [_short(lines[id].value) for id in line.inputs]
    if line.formula == "product":
        return " × ".join(_power(_term(lines[id]), times) for id, times in Counter(line.inputs).items())
    if line.formula == "share":
        return f"{inputs[0]} / ({' + '.join(inputs)})"
    if line.formula == "root":
        return f"√{inputs[0]}"
    if line.formula == "density":
        x, mean, deviation = _short(line.constants[0], 10), _short(lines[line.inputs[0]].value, 7), inputs[1]
        return f"exp(−({x} − {mean})² / (2 × {deviation}²)) / ({deviation} × √(2π))"
    if line.ratio is None:
        return f"1 − {_exact(1 - line.value)}" if line.is_complement else _exact(line.value)
    if line.formula == "variance":
        return f"Σ(x − {inputs[0]})² / {_exact(line.ratio.bottom)} = {_quotient(line.ratio)}"
    return _quotient(line.ratio)


def _quotient(ratio: Ratio) -> str:
    if not ratio.top_added:
        return f"{_exact(ratio.top)} / {_exact(ratio.bottom)}"
    top = f"{_exact(ratio.top)} + {_exact(ratio.top_added)}"
    return f"({top}) / ({_exact(ratio.bottom)} + {_exact(ratio.bottom_added)})"


def _term(line: Line) -> str:
    """A prior or a factor within a product. A count is not cancelled, so that it can be recognised."""
    ratio = line.ratio
    if ratio is None:
        return _short(line.value) if line.inputs else _exact(line.value)
    top = _exact(ratio.top + ratio.top_added)
    return f"{f'({top})' if '/' in top else top}/{_exact(ratio.bottom + ratio.bottom_added)}"


def _power(term: str, times: int) -> str:
    return term if times == 1 else f"({term}){str(times).translate(SUPERSCRIPTS)}"


def _decimal(value: Number, digits: int = 4) -> str:
    """Without commas between thousands, which may be decimal marks when they are typed back."""
    return number(float(value), digits).replace(",", "")


def _exact(value: Number) -> str:
    """A decimal, unless a small fraction would never end."""
    decimal = _decimal(value, 7)
    if isinstance(value, Fraction) and value.denominator <= 1000 and Fraction(decimal.replace("−", "-")) != value:
        return str(value).replace("-", "−")
    return decimal


def _short(value: Number, digits: int = 4) -> str:
    text = _decimal(value, digits)
    return f"({text})" if value < 0 else text
