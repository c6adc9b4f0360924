"""The script that reproduces a model with scikit-learn, or the reason why none gives the same numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import numpy as np

from nbcore.coded.rows import Rows
from nbcore.coded.tokens import PATTERN, stop_list, tidy
from nbcore.encoders.bags import Words
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import GAP, Switch
from nbcore.errors import InputError
from nbcore.export.scripts import Decision, Source, asking, bracketed, literal, loading, printing, script
from nbcore.factors import FAMILY_LABELS
from nbcore.factors.base import Counted
from nbcore.factors.bernoulli import Presence
from nbcore.factors.categorical import Categorical
from nbcore.factors.complement import Complement
from nbcore.factors.gaussian import Gaussian
from nbcore.factors.multinomial import BagFactor, Multinomial
from nbcore.messages import Message, message, quoted
from nbcore.model import NaiveBayes
from nbcore.posterior import ruled_out
from nbcore.settings import OF_COLUMNS, OF_JOINS, OF_WORDS, Settings
from nbcore.utils.arrays import Name

# The settings that a script either follows or, where they make a difference, refuses with a reason of its own.
SUPPORTED = {
    *OF_COLUMNS, *OF_WORDS, *OF_JOINS, "gap_levels", "tfidf", "normalise_weights",
    "alpha", "level_alpha", "class_alpha", "class_prior", "zero_probability",
    "ddof", "shared_variance", "var_floor", "var_smoothing",
}  # fmt: skip

IMPORTS = {
    "collections": ["Counter"],
    "scipy.special": ["softmax"],
    "sklearn.feature_extraction.text": ["CountVectorizer", "TfidfTransformer"],
    "sklearn.naive_bayes": ["BernoulliNB", "CategoricalNB", "ComplementNB", "GaussianNB", "MultinomialNB"],
    "sklearn.pipeline": ["make_pipeline"],
    "sklearn.preprocessing": ["OrdinalEncoder"],
    "nbcore": ["load_example", "read_table"],
}


@dataclass(frozen=True)
class Part:
    """One of scikit-learn's estimators in a script, with the columns that it takes."""

    estimator: str
    arguments: dict[str, Any]
    columns: Any  # a list of names, or the name of one text column
    steps: list[str] = field(default_factory=list)  # source of the transformers before it
    fill: Any = None  # what stands for a missing value


def parts(model: NaiveBayes, row: Rows) -> list[Part]:
    """Estimators whose log scores add up to the model's, without the columns that the row leaves out."""
    if model.settings_.tan:
        _refuse(message("It has no tree-augmented model."), "tan")
    for name in model.settings_.beyond(SUPPORTED):
        _refuse(message("It has nothing like the setting {name}."), name, name=name)
    if ruled_out(model.joint_log_likelihood(row))[0]:
        _refuse(message("This row rules out every class, for which it gives NaN; raise α above 0."), "alpha")
    n, found, tables = model.class_counts_.sum(), [], []
    for factor in model.factors_:
        if type(factor) is Gaussian:  # a subclass is another family
            found += _gaussian(factor, row, n)
        elif type(factor) is Multinomial or type(factor) is Complement or type(factor) is Presence:
            found += _bag(factor, row, n)
        elif type(factor) is Categorical and not isinstance(factor.encoder, Bins):
            tables += [factor] if factor.encoder.codes(row)[0] >= 0 else []
        elif given := [name for name in factor.columns if row.series(name).notna().any()]:
            _refuse(
                message("It has no {family} model like that of {column}."),
                "families",
                family=FAMILY_LABELS[model.settings_.families[given[0]]],
                column=given[0],
            )
    return _levels(tables, n) + found


def _refuse(reason: Message, option: str | None = None, **names: Any) -> NoReturn:
    fields = {field: quoted(name) for field, name in names.items()}
    because = reason.filled(**fields)
    raise InputError(message("scikit-learn cannot give this answer. {reason}", reason=because), option)


def _refuse_missing_values(column: Name) -> NoReturn:
    _refuse(
        message("{column} has missing values in the training rows, which its naive Bayes models do not accept."),
        column=column,
    )


def _check_table(factor: Counted, takes_zeros: bool) -> None:
    table, settings = factor.table, factor.settings
    if (table.u != settings.alpha).any():
        _refuse(message("It has one α for all levels, and {column} has its own."), "level_alpha", column=table.feature)
    if table.uses_pooled.any():
        _refuse(
            message("One class has no counts in {column}, and it does not pool the classes there."),
            column=table.feature,
        )
    if settings.zero_probability and not table.probability.all():
        _refuse(message("It does not replace a probability of 0."), "zero_probability")
    # BernoulliNB finds 1 − p by subtraction, so that nearly 0 is as bad as 0.
    if not takes_zeros and table.probability.min() < 1e-12:
        _refuse(
            message("{column} has a probability of 0, which it turns into NaN; raise α."), "alpha", column=table.feature
        )


def _levels(factors: list[Categorical], n: float) -> list[Part]:
    """Two levels are a case of many, so they join a CategoricalNB if there is one."""
    any_many = not all(isinstance(factor.encoder, Switch) for factor in factors)
    groups: dict[tuple[str, bool], list[Name]] = {}
    for factor in factors:
        levels = factor.encoder
        if GAP in levels.values or levels.sizes.sum() < n:
            _refuse_missing_values(levels.column)
        many = any_many and bool(levels.sizes.all())
        _check_table(factor, takes_zeros=many)
        key = ("CategoricalNB", True) if many else ("BernoulliNB", levels.values != [0, 1])
        groups.setdefault(key, []).append(levels.column)
    return [
        Part(estimator, {"alpha": factors[0].settings.alpha}, columns, ["OrdinalEncoder()"] * encoded)
        for (estimator, encoded), columns in groups.items()
    ]


def _gaussian(factor: Gaussian, row: Rows, n: float) -> list[Part]:
    settings = factor.settings
    given = [i for i, name in enumerate(factor.columns) if not np.isnan(row.numbers(name)[0])]
    if not given:
        return []
    if settings.ddof:
        _refuse(message("It takes the variance over n, never n − 1."), "ddof")
    if settings.shared_variance:
        _refuse(message("Its classes cannot share a variance."), "shared_variance")
    unfloored = factor.smoothed(replace(settings, var_floor=0)).variance
    for i in given:
        if factor.present[:, i].sum() < n:
            _refuse_missing_values(factor.columns[i])
        if (unfloored[:, i] != factor.variance[:, i]).any():
            reason = message("Our variance floor acts on {column}, and it has none like it; choose its convention.")
            _refuse(reason, "var_floor", column=factor.columns[i])
    # var_smoothing is a share of the widest column's variance, and the row may leave that column out.
    spread = factor.total_scatter / factor.present.sum(axis=0) * factor.unit**2
    smoothing = settings.var_smoothing * (spread.max() / spread[given].max())
    return [Part("GaussianNB", {"var_smoothing": smoothing}, [factor.columns[i] for i in given])]


def _bag(factor: BagFactor, row: Rows, n: float) -> list[Part]:
    bag, settings = factor.bag, factor.settings
    estimator, arguments = "MultinomialNB", {"alpha": settings.alpha}
    if isinstance(factor, Presence):
        if not bag.present(row)[0]:
            return []
        estimator = "BernoulliNB"
    documents = len(factor.lengths) if isinstance(factor, Multinomial) else factor.counts[:, 0].sum()
    if documents < n and (bag.binary or bag.idf is not None):  # elsewhere a missing value is the same as an empty text
        _refuse_missing_values(bag.name)
    if isinstance(factor, Complement):
        estimator, arguments = "ComplementNB", arguments | ({"norm": True} if settings.normalise_weights else {})
        if not factor.divisor.all():
            _refuse(message("Normalising the weight of a single word or count gives NaN."), "normalise_weights")
    _check_table(factor, takes_zeros=isinstance(bag, Words) and not bag.binary)
    weighting = ["TfidfTransformer()"] * (bag.idf is not None)
    if not isinstance(bag, Words):
        return [Part(estimator, arguments, bag.columns, weighting, fill=0)]
    vocabulary = f", vocabulary=vocabulary(X[{literal(bag.name)}].dropna())" * bag.pruned
    case = ", lowercase=False" * (not bag.lowercase)
    steps = [f"CountVectorizer(analyzer=words{vocabulary}{case})", *weighting]
    return [Part(estimator, arguments, bag.name, steps, fill="" if documents < n or not bag.present(row)[0] else None)]


def sklearn_script(source: Source, model: NaiveBayes, row: Mapping[Name, Any], threshold: Decision = None) -> str:
    """As `nbcore_script`, with scikit-learn's estimators. Raises InputError where they would give another number."""
    settings, found = model.settings_, parts(model, Rows.one(row, model.columns_))
    paragraphs = [
        f"{loading(source, model, labelled_only=True)}\ny, classes = pd.factorize(y, sort=True)",
        asking(model, row),
        _splitting(settings) if any(not isinstance(part.columns, list) for part in found) else "",
        'np.seterr(divide="ignore")  # log 0 is meant' if not settings.alpha or not model.prior.all() else "",
        *_predicting(found, model),
        printing("classes", model, threshold),
    ]
    return script(paragraphs, IMPORTS)


def _predicting(found: list[Part], model: NaiveBayes) -> list[str]:
    own_prior = model.settings_.class_prior is not None or model.settings_.class_alpha > 0
    prior = f"prior = {_prior(model)}\n"
    if len(found) == 1 and (found[0].estimator != "ComplementNB" or not model.uses_prior):
        given = own_prior and model.uses_prior
        fitting, query = _fitting(found[0], model, "prior" if given else None)
        return [f"{prior * given}{fitting}\nproba = model.predict_proba({query})[0]"]
    start = "# Each family is fitted apart with an even prior, so that the real one counts once.\n"
    start += f"{prior}joint = np.log(prior)\neven = np.full(len(classes), 1 / len(classes))"
    fitted = [_fitting(part, model, "even") for part in found]
    return [start, *(f"{fit}\njoint += model.predict_log_proba({q})[0]" for fit, q in fitted), "proba = softmax(joint)"]


def _prior(model: NaiveBayes) -> str:
    if model.settings_.class_prior is not None:
        return literal(model.prior)
    if u := model.settings_.class_alpha:
        return f"(np.bincount(y) + {literal(u)}) / (len(y) + {literal(u)} * len(classes))"
    return "np.bincount(y) / len(y)"


def _fitting(part: Part, model: NaiveBayes, prior: str | None) -> tuple[str, str]:
    """Lines that fit one part as `model`, and the expression for its share of the query."""
    arguments = [f"{name}={literal(value)}" for name, value in part.arguments.items()]
    if prior and part.estimator != "ComplementNB":
        arguments.append(f"{'priors' if part.estimator == 'GaussianNB' else 'class_prior'}={prior}")
    estimator = bracketed(f"{part.estimator}(", arguments, ")")
    lines = [f"model = {bracketed('make_pipeline(', [*part.steps, estimator], ')') if part.steps else estimator}"]
    if not isinstance(part.columns, list):
        pick = f"[{literal(part.columns)}]"
    elif part.columns == model.columns_:
        pick = ""
    else:
        pick, lines = "[columns]", [f"columns = {literal(part.columns)}", *lines]
    if part.fill is not None:
        pick += f"{'.astype(str)' * (part.fill == '')}.fillna({literal(part.fill)})"
    return "\n".join([*lines, f"model.fit(X{pick}, y)"]), f"query{pick}"


def _splitting(settings: Settings) -> str:
    """Our words and vocabulary: CountVectorizer's own drop single letters, and prune by other rules."""
    stop_words = sorted({tidy(word).strip().lower() for word in stop_list(settings.stop_words)})
    lower = ".lower()" if settings.lowercase else ""
    pattern = rf"\p{{Han}}+|{PATTERN}" if settings.segment else PATTERN
    lines = [f"WORD = regex.compile({literal(pattern)})"]
    if stop_words:
        lines.append(f"STOP_WORDS = set({literal(stop_words)})")
    lines += [
        "\ndef words(text):",
        f"""    text = unicodedata.normalize("NFKC", str(text)).replace("’", "'"){lower}""",
        "    found = WORD.findall(text)",
    ]
    if settings.segment:
        lines.append(r'    cuts = [rjieba.cut(run) if regex.match(r"\p{Han}", run) else [run] for run in found]')
        lines.append("    found = [word for cut in cuts for word in cut]")
    if stop_words:
        lines.append("    found = [word for word in found if word.lower() not in STOP_WORDS]")
    if settings.word_pairs:
        lines.append('    found += [f"{a} {b}" for a, b in zip(found, found[1:])]')
    lines.append("    return found")
    if settings.min_count > 1 or settings.max_words is not None:
        lines += [
            "\ndef vocabulary(texts):",
            "    totals = Counter(word for text in texts for word in words(text))",
            f"    common = [word for word in totals if totals[word] >= {literal(settings.min_count)}]",
            '    common.sort(key=lambda word: (-totals[word], " " in word, word.split()))',
            f"    return common{f'[:{literal(settings.max_words)}]' if settings.max_words else ''}",
        ]
    return "\n".join(lines)
