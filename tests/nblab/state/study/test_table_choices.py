"""A table's choices belong to the table, whatever is done in between."""

import random
from copy import deepcopy
from io import BytesIO, StringIO

import pandas as pd
import pytest
from visitors import GOOD, Visitor

from nblab.documents import Download
from nblab.state.storage.store import Store
from nblab.state.storage.user_store import UserStore
from nblab.state.study.arriving import edit, first_screen, open_project, project_at
from nblab.state.study.sources import DataSources

TALL = GOOD + "31,2.5,red,b\n"
ROWS = "size,colour\n1.5,red\n"
BAD_ROWS = "nothing,known\n1,2\n"


@pytest.fixture(scope="module")
def book():
    file = BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, text in {"One": GOOD, "Two": TALL}.items():
            pd.read_csv(StringIO(text)).to_excel(writer, sheet_name=name, index=False)
    return file.getvalue()


def work_of(visitor):
    return {name: value for name, value in visitor.choices.items() if name not in ("review", "view")}


def project_of(visitor):
    return visitor.find("Save project", Download).content()


@pytest.mark.parametrize("name", ["book.xlsx", "book (1).xlsx"])
def test_the_file_that_a_link_asks_for_gets_all_its_settings(book, name):
    sender = Visitor("data").upload(book, "book.xlsx").choose("Sheet", "Two").choose("Class column", "colour")
    sender.change({"families": {"size": "binned"}, "costs": {"red": {"blue": 5}}, "classifier": "tan"})
    reader = Visitor("data").open(sender.choices.link())
    assert "Upload that file" in reader.text
    assert work_of(reader.upload(book, name)) | {"source": None} == work_of(sender) | {"source": None}


def test_what_a_link_cannot_lend_to_its_file_is_said():
    sender = Visitor().upload(GOOD)
    sender.change(edit(sender.study, {}, deleted=[0]))
    (said,) = Visitor().open(sender.choices.link()).upload(GOOD).notes
    assert said.id == "edits-missing"


def test_a_new_table_takes_the_general_settings_and_no_others():
    visitor = Visitor().upload(GOOD).change({"alpha": 2, "classifier": "tuned", "use": "logistic", "threshold": 0.2})
    assert work_of(visitor.choose("Data", "iris")) == {"data": "iris", "alpha": 2}
    visitor.change({"classifier": "tan", "use": "logistic"})
    assert work_of(visitor.choose("Data", "tennis")) == {"data": "tennis", "alpha": 2, "classifier": "tan"}


def test_a_column_keeps_its_family_through_a_time_as_the_class():
    visitor = Visitor().upload(GOOD).change({"families": {"size": "binned"}, "gap_levels": ["colour"]})
    visitor.choose("Class column", "size").choose("Class column", "colour").choose("Class column", "kind")
    assert (visitor.choices["families"], visitor.choices["gap_levels"]) == ({"size": "binned"}, ["colour"])


def test_a_wrong_way_to_read_the_file_loses_nothing():
    visitor = Visitor().upload(GOOD).choose("Class column", "colour").change({"families": {"size": "binned"}})
    before = work_of(visitor)
    assert "families" not in visitor.change({"read": {"header": False}}).choices
    assert work_of(visitor.change({"read": {"separator": ";"}}).change({"read": None})) == before
    visitor.change({"read": {"missing": ["none"]}}).change({"families": None}).change({"read": None})
    assert "families" not in visitor.choices


def test_a_column_that_is_ticked_again_has_its_family_back():
    visitor = Visitor("improve").upload(GOOD).change({"view": "columns", "families": {"size": "binned"}})
    assert visitor.choose("size", False).choices["families"] == {"size": "ignore"}
    assert visitor.choose("size", True).choices["families"] == {"size": "binned"}


def test_guesses_that_were_kept_are_not_questioned_again():
    visitor = Visitor().upload("ill,sex\n" + "yes,f\nno,m\nno,f\nyes,m\nno,f\n" * 4)
    assert "the class to predict?" in visitor.text
    assert "the class to predict?" not in visitor.click("Keep the guesses").change({"page": "data"}).text


def test_an_older_project_of_a_table_asks_before_it_opens():
    visitor = Visitor("predict").upload(GOOD).change({"alpha": 2})
    older, project = work_of(visitor), project_of(visitor)
    assert "not open yet" not in visitor.upload(project, "mine.nblab").text
    newer = work_of(visitor.change(edit(visitor.study, {}, deleted=[0])))
    assert "not open yet" in visitor.upload(project, "mine.nblab").text
    assert work_of(visitor.click("Dismiss")) == newer
    visitor.choose("Data", "iris").change({"page": "data"}).upload(project, "mine.nblab").click("Open the project")
    assert (visitor.page, work_of(visitor)) == ("predict", older)


def test_the_file_that_the_server_starts_with_is_found_as_it_was_left(tmp_path):
    (tmp_path / "mine.csv").write_text(GOOD)
    sources = DataSources(shared=UserStore())
    link = open_project(project_at(tmp_path / "mine.csv"), sources.shared)
    Visitor(sources=sources).open(link).choose("Class column", "colour")
    assert first_screen(sources, "overview", link)["target"] == "colour"
    assert "target" not in first_screen(DataSources(shared=sources.shared), "overview", link)


@pytest.mark.parametrize("bad", [BAD_ROWS, ROWS + "1,2,3\n2.5,blue\n", ""])
def test_a_bad_file_to_score_leaves_the_good_one(bad):
    visitor = Visitor("predict").upload(GOOD).change({"view": "file", "review": None}).score(ROWS, "good.csv")
    before = visitor.choices
    assert "“bad.csv” was not scored" in visitor.score(bad, "bad.csv").text
    assert "1 row of good.csv was classified" in visitor.text
    assert visitor.click("Dismiss").choices == before


def test_a_lesson_leaves_its_examples_choices_alone():
    visitor = Visitor(data="tennis").change({"alpha": 3}).choose("Data", "iris")
    visitor.open({"data": "tennis", "alpha": "0", "lesson": "zero", "back": "data=iris"}).change({"alpha": 5})
    assert visitor.choose("Data", "iris").choose("Data", "tennis").choices["alpha"] == 3


class Machine:
    """A visitor beside a plain account of what they should see, by table, sheet and class column."""

    def __init__(self, rng, files, restart):
        self.rng, self.files, self.restart = rng, files, restart
        self.visitor = Visitor("data", sources=restart()).open({"data": "iris"})
        self.tables = {"iris": self.new_table(alpha=1)}
        self.name = "iris"
        self.history = []  # since the last change of table, sheet or class column

    def new_table(self, alpha):
        return {"sheet": "One", "sheets": {"One": self.new_sheet(alpha)}}

    def new_sheet(self, alpha):
        plain = {"classifier": "naive", "use": "chosen", "families": None, "deleted": 0, "scored": None}
        return plain | {"alpha": alpha, "target": "kind", "thresholds": {}}

    @property
    def sheet(self):
        table = self.tables[self.name]
        return table["sheets"][table["sheet"]]

    def steps(self):
        steps = [self.upload, self.switch, self.set, self.set, self.reload, self.kill, self.back, self.bad_upload]
        if self.name != "iris":
            steps += [self.edit, self.retarget, self.score, self.bad_score, self.family, self.threshold]
        return steps + [self.other_sheet] * 3 * (self.name == "book.xlsx")

    def enter(self, name):
        self.tables.setdefault(name, self.new_table(self.sheet["alpha"]))
        self.name, self.history = name, []

    def change(self, change, **expected):
        self.history.append((self.visitor.choices.link(), deepcopy(self.sheet)))
        self.visitor.change(change)
        self.sheet.update(expected)

    def upload(self):
        name = self.rng.choice(list(self.files))
        if self.visitor.upload(self.files[name], name).choices["new"]:
            self.visitor.click("Use this table")
        self.enter(name)

    def bad_upload(self):
        self.visitor.upload("word\nred\nblue\n", "bad.csv").click("Dismiss")

    def switch(self):
        name = self.rng.choice(list(self.tables))
        menu = self.visitor.find("Data")
        self.visitor.change(menu.change(next(key for key in menu.options if menu.name_of(key).startswith(name))))
        self.enter(name)

    def other_sheet(self):
        table, sheet = self.tables[self.name], self.rng.choice(["One", "Two"])
        if sheet != table["sheet"]:
            table["sheets"].setdefault(sheet, self.new_sheet(self.sheet["alpha"]))
            self.visitor.choose("Sheet", sheet)
            table["sheet"], self.history = sheet, []

    def retarget(self):
        self.sheet["target"], self.history = self.rng.choice(["kind", "colour"]), []
        self.visitor.choose("Class column", self.sheet["target"])

    def set(self):
        offered = {"alpha": [0.5, 1, 2], "classifier": ["naive", "tan", "weighted"], "use": ["chosen", "logistic"]}
        name = self.rng.choice(list(offered))
        change = {name: self.rng.choice(offered[name])}
        self.change(change, **change)

    def family(self):
        families = {"size": self.rng.choice(["binned", "ignore"])}
        self.change({"families": families}, families=families)

    def threshold(self):
        value = self.rng.choice([0.2, 0.7])
        self.change({"threshold": value}, thresholds=self.sheet["thresholds"] | {self.sheet["target"]: value})

    def edit(self):
        self.change(edit(self.visitor.study, {}, deleted=[0]), deleted=self.sheet["deleted"] + 1)

    def score(self):
        self.sheet["scored"], self.history = f"{self.rng.randrange(99)}.csv", []
        self.visitor.score("size,colour,kind\n1.5,red,a\n", self.sheet["scored"])

    def bad_score(self):
        self.visitor.score(BAD_ROWS, "bad.csv")

    def back(self):
        if self.history:
            link, sheet = self.history.pop()
            self.visitor.open(link)
            self.sheet.update(sheet)

    def reload(self):
        self.visitor = Visitor("data", sources=self.visitor.sources).open(self.visitor.choices.link())

    def kill(self):
        self.visitor = Visitor("data", sources=self.restart()).open(self.visitor.choices.link())

    def check(self):
        study, sheet = self.visitor.study, self.sheet
        for name in ("alpha", "classifier", "use", "families"):
            assert study[name] == sheet[name], name
        assert study["threshold"] == sheet["thresholds"].get(sheet["target"], 0.5)
        assert getattr(study.sources.item(study["second"]), "name", None) == sheet["scored"]
        if self.name != "iris":
            rows = 31 if self.name == "tall.csv" or self.tables[self.name]["sheet"] == "Two" else 30
            shown = (study.source.title, len(study.source.frame), study.target)
            assert shown == (self.name, rows - sheet["deleted"], sheet["target"])


@pytest.fixture
def restart(database):
    """Each call gives the visitor's tables on a new server, which has nothing but the disk."""
    return lambda: DataSources(user_store=Store(2**30, database()).of("visitor"))


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 6))])
def test_no_walk_loses_or_misplaces_a_choice(seed, book, restart):
    rng = random.Random(seed)
    machine = Machine(rng, {"mine.csv": GOOD, "tall.csv": TALL, "book.xlsx": book}, restart)
    for _ in range(80):
        step = rng.choice(machine.steps())
        print(step.__name__)  # shown if the walk fails
        step()
        machine.check()
