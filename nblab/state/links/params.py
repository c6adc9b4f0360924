"""Every choice that a visitor can make: its name in a link, its default, and how it is read. The names are a promise."""
# ruff: noqa: E501  (one parameter a line)

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nbcore.coded.tokens import STOP_WORD_LABELS
from nbcore.export.sql import DIALECTS
from nbcore.messages import message
from nbcore.settings import MDL
from nbcore.tables.examples import EXAMPLES
from nbcore.tuning import STEPS
from nblab.language import LANGUAGES
from nblab.state.links.parsers import Number, NumberOr, digest, flag, json_of, model_id, one_of

UPLOAD = "upload"
PAINTED = "painted"
OF_LESSON = "lesson"  # the file that a lesson names
BRUSHES = "ABCDEF"  # the classes that can be painted
ALPHAS = (0, 0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 50, 100)

# What a link to /homework can name.
BOOK_NAMES = {
    "barber": message("Barber: English or Scottish?"),
    "mitchell": message("Mitchell: play tennis"),
    "witten": message("Witten and Frank: weather, with numbers"),
    "manning": message("Manning: China, counting words"),
    "manning-bernoulli": message("Manning: China, words present or absent"),
    "jurafsky": message("Jurafsky and Martin: film reviews"),
    "lihang-4.1": message("Li Hang, example 4.1"),
    "lihang-4.2": message("Li Hang, example 4.2"),
    "zhou-7.3": message("Zhou, section 7.3: watermelons"),
}
KIND_NAMES = {
    "category": message("category"),
    "number": message("number"),
    "counts": message("text: word counts"),
    "presence": message("text: words present"),
}
COLUMN_KINDS = KIND_NAMES | {"frequency": message("count of rows"), "ignore": message("left out")}
RULE_NAMES = {
    "none": message("no smoothing"),
    "laplace": message("Laplace"),
    "laplace-classes": message("Laplace on the classes too"),
    "m-estimate": message("m-estimate"),
}
FORM_NAMES = {
    "rows": message("a table of rows"),
    "sentences": message("labelled sentences"),
    "counts": message("counts"),
    "probabilities": message("probabilities"),
}
ENTRY_NAMES = {
    "events": message("yes-or-no features"),
    "values": message("values of one feature"),
    "words": message("words of a text"),
}
CLASS_PLACES = {"row": message("in the first row"), "column": message("in the first column")}
CUT_NAMES = {"characters": message("by the character"), "words": message("by the word")}
DEFAULT_SEED = "0"  # of a link that has a roster and no seed

LAST_EXERCISE = 10**9
NAMES = json_of([str])
TEXTS = json_of({str: str})
READING = json_of({str: (str, float, bool, [str], {str: [str]})})
CELL = (str, float, bool, type(None))
AMOUNT = Number(0, 1e9, 0.1, ALPHAS)
COUNT = Number(0, 10**9)
PENALTY = Number(1e-6, 1e9, 0.1, (0.001, 0.01, 0.1, 1, 10, 100, 1000))


@dataclass(frozen=True)
class Param:
    """One link parameter, and the words of its control."""

    default: Any
    parse: Callable[[str], Any]
    label: str
    help: str
    argument: str | None = None  # the argument of NaiveBayes that it sets


# fmt: off
# These suit any dataset, and hold on every page. Which of them a table keeps is said in study/table_choices.py.
GENERAL = {
    "data": Param("scottish", one_of(*EXAMPLES, UPLOAD, PAINTED, OF_LESSON), message("Data"), message("An example, or your own file.")),
    "alpha": Param(1, AMOUNT, message("Smoothing α"), message("Imaginary rows added to every count. It is the same thing as u, the Dirichlet prior. At 0, one zero count rules a class out."), "alpha"),
    "class_alpha": Param(0, AMOUNT, message("Class prior's α"), message("Imaginary rows added to each class's count."), "class_alpha"),
    "shared": Param(False, flag, message("Shared variances"), message("One variance for each number, for all classes. The boundary becomes a line."), "shared_variance"),
    "ddof": Param(False, flag, message("Variance over n − 1"), message("Divide by n − 1, as R and many books do, rather than by n."), "ddof"),
    "var_floor": Param(0.001, Number(0, 1, 0.001), message("Variance floor"), message("No class's variance falls below this share of the column's."), "var_floor"),
    "var_smoothing": Param(0, Number(0, 1, 1e-9), message("Added variance"), message("This share of the widest column's variance is added to all, as in scikit-learn."), "var_smoothing"),
    "zero": Param(0, Number(0, 1, 0.001), message("Replace zeros by"), message("What a probability of 0 becomes when predicting. R's e1071 uses 0.001."), "zero_probability"),
    "bins": Param(4, NumberOr(2, 20, word=MDL), message("Bins"), message("How many bins of equal counts a binned number is cut into. Supervised bins are cut where the class changes."), "bins"),
    "classifier": Param("naive", one_of("naive", "weighted", "tuned", "tan", "aode"), message("Model"), message("Naive Bayes, or one that assumes less. The weighted model fits how much each column counts, and the tuned one also chooses bins, α and pairs. TAN lets each feature depend on one other feature too. AODE averages models in each of which one feature is a parent of all the others. Both bin numbers.")),
    "until": Param(STEPS[-1], one_of(*STEPS[1:]), message("Tune as far as"), message("The last step of tuning that the tuned model takes.")),
    "em": Param(False, flag, message("Learn from rows without a class"), message("EM shares each such row among the classes by its posterior, and counts again until nothing moves."), "em"),
    "penalty": Param(None, one_of("aic", "bic"), message("Penalty on edges"), message("Keep only the edges that earn their parameters."), "tan_penalty"),
    "lowercase": Param(True, flag, message("Lower case"), message("Count Free and free as one word."), "lowercase"),
    "word_pairs": Param(False, flag, message("Pairs of words"), message("Also count neighbouring words together."), "word_pairs"),
    "stop_words": Param(None, one_of(*STOP_WORD_LABELS), message("Stop words"), message("Leave out a language's commonest words, such as “the”, which say little about any class."), "stop_words"),
    "min_count": Param(1, Number(1, 10**6), message("Minimum count"), message("Leave out words that occur less often."), "min_count"),
    "max_words": Param(None, Number(1, 10**7), message("Vocabulary size"), message("Keep only this many of the commonest words. Blank keeps all."), "max_words"),
    "tfidf": Param(False, flag, message("TF-IDF"), message("Weigh counts by rarity, and scale each row to length 1."), "tfidf"),
    "normalise": Param(False, flag, message("Normalise complement weights"), message("Divide each class's complement weights by their sum."), "normalise_weights"),
    "C": Param(1, PENALTY, message("Freedom of logistic regression (C)"), message("Logistic regression is penalised for large weights. The larger C is, the weaker that penalty.")),
    "seed": Param(0, Number(0, 2**32 - 1), message("Seed"), message("Decides generated points, folds, splits and draws.")),
    "folds": Param(10, Number(0, 20), message("Folds"), message("How the rows are held out; in a link, 0 is leave-one-out.")),
    "standardise": Param(True, flag, message("Per standard deviation"), message("Measure each number in standard deviations from its mean, so that weights compare.")),
    "show_weighted": Param(False, flag, message("Weighted naive Bayes"), message("Also draw naive Bayes with a fitted weight on each feature, which stops it counting the same evidence twice.")),
    "intervals": Param(None, flag, message("Credible intervals"), message("95% of seeded draws from the Dirichlet posterior fall in the interval.")),
    "use": Param("chosen", one_of("chosen", "logistic"), message("Model to use"), message("The model that scores a file, and that is saved or written as SQL.")),
    "dialect": Param("duckdb", one_of(*DIALECTS), message("Database"), message("The database that the SQL is written for.")),
    "projector": Param(False, flag, message("Projector"), message("Large type and thick marks, without the prose.")),
    "draft": Param(None, digest, message("My lesson"), message("Which version of your own lesson is in use; it is not in the link.")),
    "room": Param(None, str, message("Class code"), message("The class that this tab steers, if this browser started it.")),
    "network": Param(None, str, message("Address for phones"), message("This computer is on several networks. Choose the one that the class is on.")),
    "lang": Param(None, one_of(*LANGUAGES), message("Language"), message("Without a choice, the language follows the browser.")),
}

# These name a dataset's columns, classes or rows, so a change of dataset drops them.
OF_DATASET = {
    "source": Param(None, digest, message("Table"), message("Which of your files or paintings is in use; it is not in the link.")),
    "target": Param(None, str, message("Class column"), message("The column to predict.")),
    "class_bins": Param(None, Number(0, 20), message("Class bins"), message("Cut a numeric class column into this many bins of equal counts; 0 keeps every value.")),
    "read": Param(None, READING, message("Reading"), message("Overrides of the guesses made in reading a file.")),
    "edited": Param(None, digest, message("Edited"), message("Which of your edits apply; they are not in the link.")),
    "merge": Param(None, json_of({str: str}), message("Merged classes"), message("The classes that count as another.")),
    "frequency": Param(None, str, message("Column of frequencies"), message("A column that says how many times each row occurs. It is then no feature.")),
    "rows": Param(None, Number(10, 2000), message("Rows"), message("How many points to generate.")),
    "noise": Param(None, Number(0, 1, 0.05), message("Noise"), message("How far the points scatter.")),
    "correlation": Param(None, Number(-0.95, 0.95, 0.05), message("Correlation"), message("How the two features move together within a class.")),
    "balance": Param(None, Number(0.05, 0.95, 0.05), message("Class balance"), message("Class B's share of the rows.")),
    "segment": Param(False, flag, message("Cut Chinese into words"), message("Count words, as jieba's dictionary finds them, rather than single characters."), "segment"),
    "families": Param(None, json_of({str: str}), message("Column families"), message("How a column is modelled."), "families"),
    "unticked": Param(None, TEXTS, message("Unticked columns"), message("The family that each had before it was unticked.")),
    "keep_guesses": Param(False, flag, message("Keep the guesses"), message("The questions about this table are not asked again.")),
    "gap_levels": Param(None, NAMES, message("A missing value is a level"), message("Count a missing value as one more level, rather than leave it out."), "gap_levels"),
    "prior": Param(None, json_of({str: float}), message("Class prior"), message("Your own probability for each class."), "class_prior"),
    "u": Param(None, json_of({str: {str: float}}), message("Prior u"), message("Imaginary rows for each level of a feature, in place of α."), "level_alpha"),
    "root": Param(None, str, message("Root"), message("The feature that the tree's arrows point away from."), "tan_root"),
    "row": Param(None, Number(1, 10**9), message("Row"), message("Take the query from this row of the table.")),
    "held": Param(False, flag, message("Hold out its fold"), message("Use the model that saw neither this row nor the rest of its fold, as the scores do.")),
    "query": Param(None, json_of({str: CELL}), message("Query"), message("The row to classify; with a row number, the cells that differ from it.")),
    "classes": Param(None, NAMES, message("Classes shown"), message("Up to ten classes get a colour and a place in the charts.")),
    "for": Param(None, str, message("For"), message("Positive values favour this class.")),
    "against": Param(None, str, message("Against"), message("Negative values favour this class.")),
    "find": Param(None, str, message("Class to find"), message("The class that the threshold is for.")),
    "threshold": Param(0.5, Number(0, 1, 0.01), message("Threshold"), message("Call the class when its probability is at least this.")),
    "top": Param(None, Number(0, 1, 0.01), message("Cases you can act on"), message("The likeliest cases are flagged, up to this limit. In a link it is their share of the rows.")),
    "costs": Param(None, json_of({str: {str: float}}), message("Costs"), message("What it costs to say each class when the truth is each class.")),
    "second": Param(None, digest, message("File to score"), message("A file of new rows to classify.")),
    "second_read": Param(None, READING, message("Reading"), message("Overrides of the guesses made in reading a file.")),
    "before": Param(None, digest, message("Earlier table"), message("The table's version before the scored file's rows were added.")),
    "saved": Param(None, digest, message("Saved model"), message("A model file that scores the new rows, in place of this table's model.")),
    "sql_table": Param("new_rows", str, message("Table to score"), message("Its name in the database, such as people or sales.people.")),
    "climb": Param(False, flag, message("Tuning steps"), message("Whether each step of tuning is scored.")),
    "measure": Param(None, one_of("goal", "log_loss", "accuracy", "balanced_accuracy", "auc"), message("Measure"), message("What counts as better. Log loss also judges the probabilities; balanced accuracy gives a rare class its full say.")),
    "tries": Param(None, NAMES, message("Earlier tries"), message("The model's link parameters in each earlier try.")),
    "random_folds": Param(False, flag, message("Random folds"), message("Hold rows out at random, even if they are copies or in order of time.")),
    "time": Param(None, str, message("Time column"), message("Each period is predicted from the earlier ones.")),
    "group": Param(None, str, message("Group column"), message("Rows with the same value are held out together.")),
    "known": Param(None, NAMES, message("Known beforehand"), message("The columns that you said are known before the outcome.")),
    "test": Param(False, flag, message("Keep a test split"), message("A fifth of the rows is kept from every page, until you ask for its score.")),
    "tested": Param(None, str, message("Tested try"), message("The link parameters of the try that was scored on the test split.")),
}

# These hold a file that has arrived, until it is accepted or dismissed.
OF_ARRIVAL = {
    "new": Param(None, digest, message("New file"), message("A file that is not in use yet.")),
    "new_read": Param(None, READING, message("Reading"), message("Overrides of the guesses made in reading a file.")),
    "new_target": Param(None, str, message("Class column"), message("The column to predict.")),
    "new_second": Param(None, digest, message("New file"), message("A file that is not in use yet.")),
    "new_second_read": Param(None, READING, message("Reading"), message("Overrides of the guesses made in reading a file.")),
    "new_project": Param(None, str, message("Project file"), message("The page and link parameters of a project that is not open yet.")),
    "review": Param(False, flag, message("Review"), message("Whether the questions about a new table are shown.")),
}

# These say where the visitor is on the page, so a change of page drops them.
OF_PAGE = OF_ARRIVAL | {
    "share": Param(False, flag, message("Put my file in the link"), message("Whoever has the link then has the whole table.")),
    "view": Param(None, str, message("View"), message("The part of the page in view.")),
    "lesson": Param(None, str, message("Lesson"), message("The name of a lesson's file.")),
    "step": Param(1, Number(1, 100), message("Step"), message("The step of the lesson.")),
    "offline": Param(False, flag, message("Web pages"), message("Whether the lessons are prepared as files that need no server.")),
    "reveal": Param(False, flag, message("Reveal"), message("Whether the step's answer is shown.")),
    "stage": Param(None, one_of("join", "spread"), message("Stage"), message("In a class, whether the way to join or the spread of the answers is shown.")),
    "guess": Param(None, str, message("Your guess"), message("Answer before you press Reveal. Nobody else sees it.")),
    "back": Param(None, str, message("Before the lesson"), message("The link parameters to return to on leaving the lessons.")),
}

# The homework page has tables of its own. A change of page drops them too.
OF_PAGE |= {
    "table": Param(None, str, message("The question"), message("A table with its names on the first line, probabilities such as P(free | spam) = 0.6, or labelled sentences.")),
    "form": Param(None, one_of(*FORM_NAMES), message("Read as"), message("What the question gives.")),
    "classes_in": Param(None, one_of(*CLASS_PLACES), message("The classes are"), message("Where a table of counts or probabilities names its classes.")),
    "entries": Param(None, one_of(*ENTRY_NAMES), message("The names are"), message("What a name such as “free” stands for, where no value goes with it.")),
    "cut": Param(None, one_of(*CUT_NAMES), message("Count Chinese"), message("By the word, whatever stands between spaces or punctuation is one word.")),
    "as_typed": Param(False, flag, message("Cells exactly as typed"), message("Yes and yes are then two values, and ? is a value rather than a missing one.")),
    "guesses": Param(1, Number(1, 2), message("Edition of the guesses"), message("A link that was made before the reader read homework keeps its meaning.")),
    "priors": Param(None, TEXTS, message("Given priors"), message("Priors that are given. Leave them blank to take them from the question.")),
    "p": Param(None, str, message("p"), message("The m-estimate’s prior probability of a value. Blank is 1 / the number of values.")),
    "once": Param(False, flag, message("A word counts once in each text"), message("Repeats within one text, the query included, are dropped before counting.")),
    "slot": Param(False, flag, message("A slot for an unseen word or value"), message("What the table lacks is smoothed as one more value, rather than left out.")),
    "class_column": Param(None, str, message("Class column"), message("The column to predict.")),
    "kinds": Param(None, TEXTS, message("Kinds"), message("Whether each column is a category, a number or a text.")),
    "ask": Param(None, TEXTS, message("Query"), message("The row whose class is asked for.")),
    "rule": Param("laplace", one_of(*RULE_NAMES), message("Rule"), message("Laplace’s rule adds 1 to each count, so that no factor is 0. Some books add it to the counts of the classes too.")),
    "add": Param(1, Number(0, 1000, 0.5), message("Smoothing α"), message("What is added to each count. Laplace adds 1.")),
    "divisor": Param("n", one_of("n", "n-1"), message("Variance over"), message("What the sum of squared differences from the mean is divided by.")),
    "working": Param(None, TEXTS, message("My working"), message("What you typed for each line of your own exercise.")),
    "book": Param("mitchell", one_of(*BOOK_NAMES), message("Example"), message("Each opens under its own book’s rule.")),
    "book_working": Param(None, TEXTS, message("My working"), message("What you typed for each line of the book’s example.")),
    "kind": Param("category", one_of(*KIND_NAMES), message("Exercise on"), message("What the columns hold. An exercise on numbers has one category too.")),
    "zero_count": Param(False, flag, message("With a zero count"), message("One factor has a count of 0. Otherwise none has.")),
    "exercise": Param(1, Number(1, LAST_EXERCISE), message("Number"), message("The same number and settings always give the same exercise.")),
    "practice_working": Param(None, TEXTS, message("My working"), message("What you typed for each line of the practice exercise.")),
    "roster": Param(None, str, message("Roster"), message("One name on each line, or a pasted table with a column headed “name”.")),
    "class_seed": Param(DEFAULT_SEED, str, message("Seed"), message("Any number or words. Use a new one for each homework, and keep it from the students.")),
}

# These say what one view shows of one dataset, so a change of either drops them.
OF_VIEW = {
    "feature": Param(None, str, message("Feature"), message("The feature to look at; the most informative come first.")),
    "features": Param(None, NAMES, message("Features"), message("Search for features to show in place of the most informative.")),
    "word": Param(None, str, message("Word"), message("The word to look at; type to search.")),
    "words": Param(None, NAMES, message("Words"), message("Search for words to show in place of the most informative.")),
    "value": Param(None, str, message("Value"), message("The value whose probability is drawn.")),
    "given": Param(None, str, message("Parent's value"), message("Under TAN there is one table for each value of the parent.")),
    "fed": Param(0, COUNT, message("Rows fed in"), message("How many steps of rows the posterior has seen.")),
    "strength": Param(None, Number(0, 1e9, 0.1), message("Prior's strength"), message("The mean u that the rows are fed into.")),
    "term": Param(None, str, message("Term"), message("The weight to work out.")),
    "terms": Param(None, NAMES, message("Terms"), message("Search for terms to show in place of those that matter most.")),
    "x": Param(None, str, message("Across"), message("The feature on the horizontal axis.")),
    "y": Param(None, str, message("Up"), message("The feature on the vertical axis.")),
    "model": Param(None, model_id, message("Model"), message("The model to look at.")),
    "cell": Param(None, NAMES, message("Cell"), message("A true class and a predicted class.")),
    "curve_shared": Param(True, flag, message("Shared variances"), message("With shared variances both models are linear, as in Ng and Jordan's experiment.")),
    "curve_C": Param(0.1, PENALTY, message("Freedom of logistic regression (C)"), message("The penalty in this experiment alone. It moves the crossing, and can remove it.")),
    "copy": Param(None, str, message("Column to copy"), message("The evidence that will be counted again.")),
    "copies": Param(2, Number(1, 10), message("Times present"), message("How often the column is in the table; 1 is the original.")),
    "pair": Param(None, NAMES, message("Pair"), message("Two features to see together.")),
    "edges": Param(None, COUNT, message("Edges"), message("Edges are added strongest first, skipping any that would close a loop.")),
    "draws": Param(200, Number(1, 100_000), message("Rows to draw"), message("How many rows the model invents.")),
    "drawn": Param(1, COUNT, message("Steps drawn"), message("How much of one draw is shown.")),
    "redraw": Param(0, COUNT, message("Draws so far"), message("How often a random draw was made again. The table's own rows stay as they are.")),
    "superparent": Param(None, str, message("Superparent"), message("The feature that is a parent of all the others in this SPODE, one of the models that AODE averages.")),
    "labelled": Param(None, Number(1, 10**6), message("Labelled rows per class"), message("So many rows of each class keep it, and the others' classes are hidden.")),
    "round": Param(0, COUNT, message("Round"), message("In each round, EM shares the rows out by their posteriors, and counts again.")),
    "class": Param(None, str, message("Class"), message("The class to look at.")),
}

# These name classes, so a change of the class column drops them.
OF_THE_CLASS = ("class_bins", "merge", "prior", "classes", "class", "find", "threshold", "top", "known", "for", "against", "cell", "costs", "tries", "tested")
# fmt: on
PARAMS = GENERAL | OF_DATASET | OF_PAGE | OF_VIEW
# These are the visitor's own, so no lesson sets or drops them.
OF_VISITOR = ("projector", "lang", "draft", "room", "network")
# These mean nothing in another browser, so a copied link and a project file leave them out.
NOT_SHARED = (*OF_ARRIVAL, "share", "room", "network", "stage")
