"""Short Python scripts that reproduce a model with nbcore, and the lines that all scripts share."""

import math
import re
import textwrap
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from nbcore.advice.target import is_binned
from nbcore.costs import Costs
from nbcore.errors import InputError
from nbcore.export.scoring import Scored
from nbcore.fitting.estimator import Classifier
from nbcore.inspection.solution import Solution
from nbcore.messages import message, quoted
from nbcore.model import NaiveBayes
from nbcore.tables.examples import load_example
from nbcore.utils.arrays import Name

# A class of two and the probability from which it is called; or costs; or None, for the most probable class.
Decision = tuple[Any, float] | Costs | None

IMPORTS = {"nbcore": ["LogisticRegression", "NaiveBayes", "TunedNaiveBayes", "load_example", "read_table"]}
UNDEFINED = """print("The posterior is undefined: this row rules out every class. proba holds the prior in its place.")
print(model.explain(row))"""

WIDTH = 80


@dataclass(frozen=True)
class Source:
    """An example with its generator's options, or a file's name with keywords for `read_table`."""

    example: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    file: str | None = None
    target: str | None = None  # None for an example's own class column
    class_bins: int | None = None
    frequency: str | None = None  # the column that says how often each row occurs
    row_weights: bool = False  # whether the file gives its rows weights
    test_split: bool = False  # whether some rows were kept from the model
    merged: dict[Any, Any] = field(default_factory=dict)  # a value of the class column, and the class it counts as

    @property
    def is_weighted(self) -> bool:
        """Whether the model is fitted with `sample_weight`."""
        return self.frequency is not None or self.row_weights


def loading(source: Source, model: Any, labelled_only: bool = False) -> str:
    """Lines that set X and y, and `weights` if the rows have any."""
    if source.test_split:
        raise InputError(message("A script fits on all the rows, so turn the test split off."))
    if source.is_weighted and (labelled_only or source.class_bins):
        raise InputError(message("This script cannot be written for rows that have weights."))
    if source.merged and source.class_bins:
        raise InputError(message("A script cannot merge bins of the class; choose fewer bins."))
    lines = [_features_and_class(source, model, labelled_only)]
    if source.merged:
        lines.append(f"y = y.replace({literal(source.merged)})")
    factors = ["table.weights"] if source.row_weights else []
    if source.frequency is not None:
        factors.append(f"X.pop({literal(source.frequency)})")
    if factors:
        lines.append(f"weights = {' * '.join(factors)}")
    return "\n".join(lines)


def _features_and_class(source: Source, model: Any, labelled_only: bool) -> str:
    if source.example is not None:
        lines = [f"X, y = {call('load_example', source.example, **source.options)}"]
        if source.target in (None, load_example(source.example)[1].name):
            return "\n".join(lines + _binning(source, model))
        lines.append("frame = X.join(y)")
    elif source.file is not None and source.target is not None:
        lines = [f"table = {call('read_table', source.file, **source.options)}", "frame = table.frame"]
    else:
        raise InputError(message("A script needs an example, or a file and its class column."))
    target = literal(source.target)
    if labelled_only:
        lines.append(f"frame = frame.dropna(subset=[{target}])")
    return "\n".join([*lines, f"X, y = frame.drop(columns=[{target}]), frame[{target}]", *_binning(source, model)])


def _binning(source: Source, model: Any) -> list[str]:
    """Without the edges, the sizes of the classes say where the sorted numbers were cut, whatever the ties."""
    if source.class_bins is None or not is_binned(model.classes_):
        return []
    if model.usage_.class_edges is not None:
        cuts = literal(model.usage_.class_edges[1:-1])
    else:
        cuts = f"y.sort_values().iloc[{literal(model.class_counts_.cumsum().astype(int)[:-1] - 1)}]"
    return [
        f"cuts = {cuts}  # bins of about equal counts",
        f"labels = {literal(model.classes_)}",
        "y = pd.cut(y, [-np.inf, *cuts, np.inf], labels=labels)",
    ]


def asking(model: NaiveBayes, row: Mapping[Name, Any]) -> str:
    """Lines that set query to a table of one row, in which the columns not named are blank."""
    cells = {name: row[name] for name in model.columns_ if name in model.owner_ and not pd.isna(row.get(name))}
    return f"row = {literal(cells)}\nquery = pd.DataFrame([row], columns=X.columns)"


def deciding(model: Any, decision: tuple[Any, float] | Costs) -> str:
    """An expression for the class that is decided on, from `proba`, which is one row or many."""
    classes = model.classes_.tolist()
    if isinstance(decision, Costs):
        return f"np.array({literal(classes)})[(proba @ costs).round(12).argmin(axis=-1)]"
    label, p = decision
    k = classes.index(label)
    return f"np.where(proba[..., {k}].round(12) >= {literal(p)}, {literal(label)}, {literal(classes[1 - k])})"


def pricing(decision: Decision) -> list[str]:
    """The line that sets `costs`, if they decide."""
    if not isinstance(decision, Costs):
        return []
    return [f"costs = np.array({literal(decision.loss)})  # true classes down, predicted classes across"]


def printing(classes: str, model: NaiveBayes, decision: Decision) -> str:
    lines = [f"for label, p in zip({classes}, proba):", '    print(f"{label}: {p:.6g}")', *pricing(decision)]
    if decision:
        lead = "Of least expected cost:" if isinstance(decision, Costs) else "At the threshold:"
        lines.append(f'print("{lead}", {deciding(model, decision)})')
    return "\n".join(lines)


def nbcore_script(source: Source, model: NaiveBayes, row: Mapping[Name, Any], threshold: Decision = None) -> str:
    """Fits the model again, prints each class's probability for the row, and leaves them in `proba`."""
    answer = f"{asking(model, row)}\nproba = model.predict_proba(query)[0]"
    if Solution.of(model, row).undefined:
        return script([_fitting(source, model), f"{answer}\n{UNDEFINED}"], IMPORTS)
    return script([_fitting(source, model), f"{answer}\n{printing('model.classes_', model, threshold)}"], IMPORTS)


def scoring_script(source: Source, model: Classifier, second: Source, scored: Scored, threshold: Decision) -> str:
    """Writes the second file with its predictions to scored.csv. Raises InputError if they would be other ones."""
    renamed = {given: name for name, given in scored.matched.items() if given != name}
    if not _agrees(model, scored.given.rename(columns=renamed), scored):
        raise InputError(message("There is no script, since the two files spell some cells differently."))
    features = f"new.frame.rename(columns={literal(renamed)})" if renamed else "new.frame"
    suffix = scored.answers.columns[0].removeprefix("prediction")  # if the file has such columns already
    answers = f"answers.add_suffix({literal(suffix)})" if suffix else "answers"
    options = keywords_of(second.options)
    like = "table" if source.example is None else "X.join(y)"
    lines = [
        f"new = {bracketed('read_table(', [literal(second.file), *options, f'like={like}'], ')')}",
        f"model = model.using(like={like})  # which tells it what the cells of a second file mean",
        f"features = {features}.reindex(columns=X.columns)",
        "proba = model.predict_proba(features)",
        *pricing(threshold),
        f"prediction = {deciding(model, threshold) if threshold else 'model.predict(features)'}",
        'answers = pd.DataFrame(proba, columns=[f"p({label})" for label in model.classes_])',
        'answers.insert(0, "prediction", prediction)',
        'with open("scored.csv", "wb") as file:',
        f"    file.write(new.written.to_csv({answers}))",
        'print(f"Wrote {len(new.frame):,} rows to scored.csv.")',
    ]
    return script([_fitting(source, model), "\n".join(lines)], IMPORTS)


def _fitting(source: Source, model: Classifier) -> str:
    defaults = type(model)().get_params()
    chosen = {name: value for name, value in model.get_params().items() if literal(value) != literal(defaults[name])}
    weights = ", sample_weight=weights" if source.is_weighted else ""
    name = next(kind.__name__ for kind in type(model).__mro__ if kind.__name__ in IMPORTS["nbcore"])
    return f"{loading(source, model)}\nmodel = {call(name, **chosen)}.fit(X, y{weights})"


def _agrees(model: Classifier, frame: pd.DataFrame, scored: Scored) -> bool:
    """Whether the cells, taken as they are, give what the app got after matching their spellings."""
    with suppress(InputError):
        return np.allclose(model.predict_log_proba(frame.reindex(columns=model.columns_)), scored.log_proba)
    return False


# Values and calls as Python source. A user's text enters a script only through `literal`.


def literal(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping | pd.Series):
        return bracketed("{", (f"{literal(key)}: {literal(item)}" for key, item in value.items()), "}")
    if isinstance(value, list | tuple | set | np.ndarray | pd.Index):
        return bracketed("[", map(literal, value), "]")
    if isinstance(value, str):
        return repr(str(value))
    if isinstance(value, float) and not math.isfinite(value):
        return f"float({str(value)!r})"
    if isinstance(value, pd.Timestamp):
        return f"pd.Timestamp({value.isoformat()!r})"
    if value is None or isinstance(value, int | float):
        return repr(value)
    raise InputError(message("A script cannot hold {value}; use a number or a word.", value=quoted(value)))


def keywords_of(keywords: Mapping[str, Any]) -> list[str]:
    if odd := [key for key in keywords if not key.isidentifier()]:
        raise InputError(message("There is no option {name}.", name=quoted(odd[0])))
    return [f"{key}={literal(value)}" for key, value in keywords.items()]


def call(function: str, /, *arguments: Any, **keywords: Any) -> str:
    return bracketed(f"{function}(", [*map(literal, arguments), *keywords_of(keywords)], ")")


def bracketed(opening: str, items: Iterable[str], closing: str) -> str:
    """On one line if that is short, and otherwise on filled lines that never break an item."""
    items = list(items)
    if len(line := ", ".join(items)) <= WIDTH:
        return opening + line + closing
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return "\n".join([opening, textwrap.indent("\n".join(lines), "    "), closing])


def script(paragraphs: Iterable[str], imports: Mapping[str, Iterable[str]]) -> str:
    """The paragraphs, after the imports that they use. `imports` has the names that each module may supply."""
    body = "\n\n".join(filter(None, paragraphs))
    code = re.sub(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#.*""", "", body)
    used = set(re.findall(r"(\w+)[.(]", code))
    modules = {"np": "numpy as np", "pd": "pandas as pd"} | {name: name for name in ("regex", "rjieba", "unicodedata")}
    head = [f"import {module}" for name, module in modules.items() if name in used]
    for module, names in imports.items():
        if wanted := sorted(used.intersection(names)):
            head.append(f"from {module} import {', '.join(wanted)}")
    return "\n".join([*head, "", body, ""])
