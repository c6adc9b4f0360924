"""Questions as courses print them. They are made up, and each answer is worked out here from its own numbers."""
# ruff: noqa: E501  (one question a line)

from fractions import Fraction as F
from math import prod, sqrt
from statistics import NormalDist

import pytest
from views import control, show, words

from nblab.documents import Button, Table
from nblab.pages import PAGES
from nblab.state.links.choices import Choices
from nblab.state.study import Study
from nblab.teaching.homework import BOOK_NAMES, KIND_NAMES, book, check, practice, solve
from nblab.teaching.homework.printed import understand
from nblab.teaching.homework.views.live import in_live_model
from nblab.teaching.homework.views.own import chosen_exercise
from nblab.teaching.homework.write_up import class_workings
from tests.nblab.teaching.homework.test_views import after, screen

PLAIN = {"rule": "none"}
PETS = "size,fur,pet\ns,y,cat\ns,y,cat\nm,n,cat\nl,y,dog\nm,y,dog"
REVIEWS = "+ good good fun\n+ good cast\n- dull dull cast\n- dull"
BIRDS = ({"swims": "yes", "sings": "no"}, PLAIN, [0.6, 0.8, 0.75], [0.4, 0.2, 0.5])
RAIN = ({"sky": "rain", "wind": "calm"}, PLAIN, [F(6, 10), F(1, 6), F(4, 6)], [F(4, 10), F(3, 4), F(1, 4)])
MAIL = ({"free": "yes", "meeting": "no"}, {}, [0.7, 0.1, 0.6], [0.3, 0.6, 0.95])
CHINESE_MAIL = ({"免费": "是", "开会": "否"}, {}, [0.3, 0.6, 0.95], [0.7, 0.1, 0.6])
TALL = ({"height": "172"}, {}, [0.6, NormalDist(165, 5).pdf(172)], [0.4, NormalDist(178, 7).pdf(172)])
FINE = ({"text": "a fine"}, {}, [F(2, 15), F(2, 15)], [F(2, 14), F(1, 14)])
SHIFTS = "sales day junior 30\nsales night junior 10\nlab night junior 10\nsales day senior 5\nlab night senior 25"
NIGHT = [F(50, 80), F(40, 50), F(20, 50)], [F(30, 80), F(5, 30), F(25, 30)]


def normal(x, *sample):
    return NormalDist(sum(sample) / len(sample), NormalDist.from_samples(sample).stdev * sqrt(1 - 1 / len(sample))).pdf(
        x
    )


# The text, the query, other link parameters, and the terms of the first class's product and of the second's.
# fmt: off
QUESTIONS = {
    "a count, with spaces": ("team shift grade count\n" + SHIFTS, {"team": "sales", "shift": "night"}, PLAIN, *NIGHT),
    "a count in Chinese": ("部门 班次 级别 人数\n" + SHIFTS, {"部门": "sales", "班次": "night"}, PLAIN, *NIGHT),
    "a count beside ranges": (
        "age,pay,rank,count\n<=30,26K...30K,a,4\n31...40,26K...30K,a,6\n>40,46K...50K,b,3\n31...40,46K...50K,b,2",
        {"age": "31...40"}, {}, [F(10, 15), F(7, 13)], [F(5, 15), F(3, 8)]),
    "counts with both totals": (
        "Bird\tswims\tnot swims\tsings\tnot sings\tTotal\nduck\t480\t120\t150\t450\t600\nwren\t80\t320\t200\t200\t400\n"
        "Total\t560\t440\t350\t650\t1,000", *BIRDS),
    "counts with the classes across": (",duck,wren\nswims,480,80\nsings,150,200\ntotal,600,400", *BIRDS),
    "counts with a blank corner": ("duck wren\nswims 480 80\nsings 150 200\ntotal 600 400", *BIRDS),
    "counts of each value and its opposite": ("bird,swims,not swims,sings,not sings\nduck,480,120,150,450\nwren,80,320,200,200", *BIRDS),
    "counts by feature and value": ("feature,value,go,stay\nsky,sun,5,1\n,rain,1,3\nwind,calm,4,1\n,gale,2,3", *RAIN),
    "counts in Markdown": ("| | go | stay |\n|---|---|---|\n| sky=sun | 5 | 1 |\n| sky=rain | 1 | 3 |\n| wind=calm | 4 | 1 |\n| wind=gale | 2 | 3 |", *RAIN),
    "counts of one feature, smoothed": ("天气,去,留\n晴,5,1\n阴,0,2\n雨,1,3\n合计,6,6", {"天气": "阴"}, {}, [F(1, 9)], [F(3, 9)]),
    "counts of words": (
        "word,ham,spam\nfree,1,6\nlunch,7,0\nnow,2,4\ndocuments,6,2", {"text": "free free lunch"}, {},
        [F(6, 8), F(2, 13) ** 2, F(8, 13)], [F(2, 8), F(7, 13) ** 2, F(1, 13)]),
    "probabilities in a sentence": (
        "Suppose P(spam) = 30%, P(free|spam) = 0.6 and P(free|ham) = .1.\nAlso Pr(meeting | Spam) = 1/20 = 0.05; "
        "p(meeting | ham) = 0.4.\nFind P(spam | free).", *MAIL),
    "probabilities that are equal": (
        "P(a) = P(b) = 0.5\nP(x | a) = P(y | a) = P(x | b) = 1/5, P(y | b) = 0.6", {"x": "yes", "y": "no"}, {}, [0.2, 0.8], [0.2, 0.4]),
    "probabilities in Chinese": ("P（垃圾）＝0.3，P（免费｜垃圾）＝0.6，P（免费｜正常）＝0.1\nP(开会|垃圾)=0.05；P(开会|正常)=0.4", *CHINESE_MAIL),
    "probabilities with a named class": (
        "P(Y=1) = 0.3\nP(A=1 | Y=1) = 0.6\nP(A=1 | Y=0) = 0.1\nP(B=1 | Y=1) = 0.05\nP(B=1 | Y=0) = 0.4", {"A": "1", "B": "0"}, *MAIL[1:]),
    "a table of probabilities": ("word,P(word|spam),P(word|ham)\nfree,0.6,0.1\nmeeting,0.05,0.4\nprior,0.3,0.7", *MAIL),
    "probabilities with the classes down": ("类别,先验,免费,开会\n垃圾,0.3,0.6,0.05\n正常,0.7,0.1,0.4", *CHINESE_MAIL),
    "probabilities with priors apart": ("class,free,meeting\nspam,3/5,1/20\nham,1/10,2/5", MAIL[0], {"priors": {"spam": "0.3"}}, *MAIL[2:]),
    "means as lines": ("P(m) = 0.4\nmean(height | f) = 165, sd(height | f) = 5\nμ(height | m) = 178\nσ²(height | m) = 49", *TALL),
    "means after a colon": ("P(m) = 0.4\nheight | f: mean = 165, sd = 5\nheight given m: mean 178, variance 49", *TALL),
    "normal distributions": ("P(m) = 0.4\nheight | f ~ N(165, 25)\nheight | m ~ N(178,7²)", *TALL),
    "means in a table": ("sex,prior,mean (height),variance (height)\nf,0.6,165,25\nm,0.4,178,49", *TALL),
    "means in Chinese": ("性别,先验,身高均值,身高标准差\n女,0.6,165,5\n男,0.4,178,7", {"身高": "172"}, *TALL[1:]),
    "means beside counts": (
        "feature,value,f,m\nhat,yes,3,1\n,no,3,3\nheight,mean,165,178\n,std dev,5,7", {"height": "172", "hat": "yes"}, PLAIN,
        [*TALL[2], 0.5], [*TALL[3], 0.25]),
    "signs under a heading": ("Training\n+ a fine cast\n+ warm and kind\n− a dull plot\n− dull long", FINE[0], {"form": "sentences"}, *FINE[2:]),
    "labels before a colon": ("1. good: a fine cast\n2. good: warm, and kind\n3. poor: a dull plot\n4. poor: dull long", *FINE),
    "labels in brackets": ('"A fine cast" (good)\n"Warm and kind" (good)\n"A dull plot" (poor)\n"Dull, long" (poor)', *FINE),
    "labels as first words": ("good a fine cast\ngood warm and kind\npoor a dull plot\npoor dull long", *FINE),
    "a query among the sentences": ("+ a fine cast\n+ warm and kind\n- a dull plot\n- dull long\n? a fine", {}, *FINE[1:]),
    "labelled Chinese": ("垃圾：点击领取优惠\n垃圾：最新优惠\n正常：下午开会\n正常：开会通知", {"text": "优惠"}, {}, [F(3, 24) ** 2], [F(1, 22) ** 2]),
    "words listed with commas": (
        "words,genre\nfun,love,love,comedy\nfast,shoot,action\nfly,fast,fun,comedy\nshoot,shoot,action", {"words": "fast, fun"}, {},
        [F(2, 9), F(1, 9)], [F(2, 11), F(3, 11)]),
    "Chinese words listed with commas": (
        "词语\t类别\n点击，优惠，链接\t垃圾\n最新，优惠\t垃圾\n开会\t正常\n最新，通知，开会\t正常", {"词语": "最新，优惠"}, {},
        [F(2, 11), F(3, 11)], [F(2, 10), F(1, 10)]),
    "words between spaces, with a number": (
        "Doc Words Class\n1 tea rice tea c\n2 tea silk c\n3 sushi rice j\n4 rice sushi ?", {}, {},
        [F(2, 3), F(2, 9), F(1, 9)], [F(1, 3), F(2, 6), F(2, 6)]),
    "a count beside a class of 0 and 1": ("sky,play,n\nsun,1,3\nrain,1,2\nsun,0,1\nrain,0,4", {"sky": "sun"}, PLAIN, [1], [3]),
    "measurements after the class": (
        "person,kg\nf,50\nf,60\nm,70\nm,90", {"kg": "65"}, {}, [normal(65, 50, 60)], [normal(65, 70, 90)]),
    "a repeated text": (
        "mail,kind\nwin money,spam\nwin money,spam\nwin money,spam\nlunch today,ham\nlunch money,ham", {"mail": "win lunch"}, {},
        [F(2, 5), F(1, 8), F(3, 8)], [F(3, 5), F(4, 10), F(1, 10)]),
    "thousands, with a row number": (
        "Tid Refund Income Evade\n1 Yes 125K No\n2 No 100K No\n3 No 70K No\n4 No 95K Yes\n5 No 85K Yes", {"Refund": "no", "Income": "90000"},
        PLAIN, [0.6, F(2, 3), normal(90, 125, 100, 70)], [0.4, normal(90, 95, 85)]),
    "named days, and the class first": (
        "Day,play,sky,wind\nD1,go,sun,calm\nD2,go,sun,gale\nD3,go,rain,calm\nD4,stay,rain,gale\nD5,stay,rain,calm",
        {"sky": "rain", "wind": "calm"}, PLAIN, [0.6, F(1, 3), F(2, 3)], [0.4, 0.5]),
    "a query in the last row": ("编号 天气 类别\n1 晴 去\n2 晴 去\n3 雨 去\n4 雨 留\n5 雨 ?", {}, PLAIN, [0.75, F(1, 3)], [0.25]),
    "an m-estimate with its p": (PETS, {"size": "s", "fur": "y"}, {"rule": "m-estimate", "add": 3, "p": "0.4"}, [0.6, 3.2 / 6, 3.2 / 6], [0.4, 1.2 / 5, 3.2 / 5]),
    "an m-estimate for words": (REVIEWS, {"text": "good"}, {"rule": "m-estimate", "add": 2}, [3.5 / 7], [0.5 / 6]),
    "given priors": (PETS, {"size": "m"}, {"priors": {"cat": "1/4", "dog": "3/4"}}, [0.25, F(2, 6)], [0.75, F(2, 5)]),
    "words counted once": (REVIEWS, {"text": "good good cast"}, {"once": True}, [F(3, 8), F(2, 8)], [F(1, 7), F(2, 7)]),
    "a slot for a word": (REVIEWS, {"text": "good plot"}, {"slot": True}, [F(4, 10), F(1, 10)], [F(1, 9), F(1, 9)]),
    "a slot for a level": (PETS, {"size": "xl", "fur": "y"}, {"slot": True}, [0.6, F(1, 7), F(3, 5)], [0.4, F(1, 6), F(3, 4)]),
}
# fmt: on


def exercise_of(table, ask, **link):
    study = Study(Choices(PAGES["homework"].complete({"table": table, "ask": ask, **link})))
    read = understand(study.choices)
    assert read.doubts == []
    return chosen_exercise(study, read)


def worked(name, **more):
    table, ask, link, first, second = QUESTIONS[name]
    return exercise_of(table, ask, **link, **more), float(prod(first) / (prod(first) + prod(second)))


@pytest.mark.parametrize("edition", [{}, {"guesses": 2}])
@pytest.mark.parametrize("name", QUESTIONS)
def test_question_is_read_as_printed(name, edition):
    exercise, posterior = worked(name, **edition)
    assert check(exercise, {"posterior/0": f"{posterior:.9f}"}).marks[0].verdict == "right"
    assert check(exercise, {"posterior/0": f"{posterior / 2:.9f}"}).first_wrong


@pytest.mark.parametrize("name", QUESTIONS)
def test_page_shows_the_table_once(name):
    table, ask, link, *_terms = QUESTIONS[name]
    page = screen(table=table, ask=ask, **link)
    assert "Type any of your lines" in words(page)
    assert sum(isinstance(block, Table) for block in page.blocks) == 1


def every_exercise():
    yield from (worked(name)[0] for name in QUESTIONS)
    yield from (book(name).exercise for name in BOOK_NAMES)
    yield from (practice(1, kind, zero=True) for kind in KIND_NAMES)
    yield exercise_of("x,y\n-12000.5,a\n-9000,a\n-11000,a\n-15000,b\n-11500,b", {"x": "-11234.5"})


def test_whatever_the_solution_prints_can_be_typed_back():
    for exercise in every_exercise():
        working = solve(exercise)
        ids = {str(line.title): line.id for line in working.lines}
        rows = [row for block in class_workings(exercise, working) if isinstance(block, Table) for row in block.rows]
        for pattern in ("{1}", "{2}", "{0} = {1} = {2}"):
            marking = check(exercise, {ids[row[0]]: pattern.format(*row) for row in rows})
            assert marking.all_right, [mark for mark in marking.marks if mark.verdict not in ("right", "rounded")]


def live_posterior(exercise):
    sources = Study().sources
    changes = in_live_model(sources, exercise, Choices())
    study = Study(Choices().changed(changes), sources)
    assert changes["page"] == "overview"
    return study.query.model.predict_proba(study.query.as_rows)[0].tolist()


def test_live_model_gives_the_exercises_answer():
    for exercise in every_exercise():
        if exercise.rows and "xl" not in exercise.query:
            expected = [float(p) for p in solve(exercise).posterior.values()]
            assert live_posterior(exercise) == pytest.approx(expected), exercise


def test_rule_that_the_live_model_lacks_is_said():
    assert "its answer may differ" in words(screen(table=PETS, ask={"size": "xl"}, slot=True))
    assert "its answer may differ" not in words(screen(table=PETS, ask={"size": "s"}))


@pytest.mark.parametrize(
    ("table", "ask", "question", "answer", "posterior"),
    [
        ("x,y\n1,a\n2,a\n3,a\n1,b\n1,b\n3,b", {"x": "1"}, "categories, or measurements", "Categories", "3/5"),
        ("x,y,k\np,a,3\nq,a,9\np,b,6\nq,b,2", {"x": "p"}, "What are the numbers in “k”", "count of rows", "49/79"),
        ("P(x | a) = 0.2\nP(x | b) = 0.6", {"x": "yes"}, "gives no priors", "Equally likely", "3/4"),
        ("P(a) = 0.5\nP(x | a) = 0.2\nP(x | b) = 0.6\ny in a is 0.3", {"x": "yes"}, "Not read", "Go on without", "3/4"),
    ],
)
def test_doubt_is_asked_before_marking_and_settled_in_one_click(table, ask, question, answer, posterior):
    link = {"table": table, "ask": ask, "guesses": 2, "working": {"posterior/1": posterior}}
    link |= {"class_column": "y"} if table.startswith("x,y") else {}
    page = screen(**link)
    assert question in words(page)
    assert "Every line" not in words(page)
    assert "Every line that you gave is right." in words(screen(**after(control(page, answer).change, **link)))


def test_table_that_could_lie_either_way_is_asked_about():
    page = screen(table="x,go,stay\nsun,5,1\nrain,1,3")
    assert "Where does this table name its classes?" in words(page)
    assert {"in the first row", "in the first column"} <= {button.label for button in page.find(Button)}


@pytest.mark.parametrize(
    ("table", "ask", "said"),
    [
        ("P(a) = 0.5\nP(b) = 0.7\nP(x | a) = 0.2\nP(x | b) = 0.6", {"x": "yes"}, "must sum to 1"),
        ("P(a) = 0.5\nP(x | a) = 1.2\nP(x | b) = 0.6", {"x": "yes"}, "exceed the whole"),
        (
            "P(a) = 0.5\nP(x | a) = 0.2\nP(x | b) = 0.6\nP(z | a) = 0.1",
            {"z": "yes"},
            "gives nothing for “yes” of “z” in “b”",
        ),
        ("P(a) = 0.5\nP(x | a) = 0.2\nP(x | a) = 0.3\nP(x | b) = 0.6", {"x": "yes"}, "two numbers"),
        ("P(a) = 0.5\nmean(x | a) = 2\nmean(x | b) = 3", {"x": "1"}, "needs a mean"),
        ("bird,swims,sings,total\nduck,700,150,600\nwren,80,200,400", {"swims": "yes"}, "exceed the whole"),
    ],
)
def test_impossible_question_says_why(table, ask, said):
    assert said in words(screen(table=table, ask=ask))


@pytest.mark.parametrize(
    ("table", "ask", "link", "line", "value"),
    [
        ("x y\n10 a\n20 a\n30 a\n10 b\n40 b", {"x": "10"}, {}, "factor/0/0", F(1 + 1, 3 + 4)),
        ("x y\nred a\nRed a\n? a\nred b", {"x": "red"}, {}, "factor/0/0", F(1 + 1, 3 + 3)),
        ("No. x y\n1 p a\n2 q a\n3 p b", {"x": "p"}, {}, "factor/0/1", F(1 + 1, 2 + 2)),
        ("class x y\nu p a\nv q a\nu p b", {"x": "p"}, {}, "prior/0", F(2, 3)),
        ("t,y\n免费、领取,a\n开会,b", {"t": "免费"}, {"kinds": {"t": "counts"}}, "factor/0/0/免", F(1 + 1, 4 + 6)),
        ("x\ty\t\nvery high\ta\t\n\t\t\nlow\ta\t\nlow\tb\t", {"x": "low"}, {}, "factor/0/0", F(1 + 1, 2 + 2)),
        ("name,a,y\nAnn,1,0\nBo,0,0\nCy,1,1", {"a": "1"}, {}, "factor/0/1", F(1 + 1, 2 + 2)),
    ],
)
def test_link_of_the_first_release_keeps_its_meaning(table, ask, link, line, value):
    assert solve(exercise_of(table, ask, **link))[line].value == value


def test_spellings_are_merged_in_a_new_question():
    page = show("homework", table="x y\nred a\nRed a\n? a\nblue b", ask={"x": "RED"}, guesses=2)
    assert "(2 + 1) / (2 + 2)" in words(page)


def answered(table, *answers):
    for answer in answers:
        table = dict(understand({"table": table}).doubts[0].answers)[answer]["table"]
    return table


def test_three_equal_priors_in_one_chain():
    exercise = exercise_of("P(a) = P(b) = P(c) = 1/3\nP(x|a) = 0.2, P(x|b) = 0.5, P(x|c) = 0.8", {"x": "yes"})
    assert solve(exercise).posterior["a"] == F(2, 15)


def test_names_of_two_words_are_joined_with_a_click_each():
    printed = "Example No. Sky Play Tennis\n1 sun yes\n2 sun yes\n3 rain yes\n4 sun no\n5 rain no"
    exercise = exercise_of(answered(printed, "Example No.", "Play Tennis"), {"Sky": "sun"}, **PLAIN)
    assert (exercise.target, solve(exercise).posterior["yes"]) == ("Play Tennis", F(2, 3))


def test_examples_across_the_page_are_turned_with_a_click():
    printed = "\t1\t2\t3\t4\t5\nsize\tS\tS\tM\tS\tM\nY\t1\t1\t1\t-1\t-1"
    exercise = exercise_of(answered(printed, "Each column is an example"), {"size": "S"}, **PLAIN)
    assert solve(exercise).posterior["1"] == F(2, 3)


@pytest.mark.parametrize(
    "task",
    ["Is a small one with fur a cat?", "Use the rule of Laplace.\nClassify x = (s, y).", "试判断 x=（s，y）的类别。"],
)
@pytest.mark.parametrize("table", [PETS, PETS.replace(",", " "), PETS.replace(",", "\t"), REVIEWS])
def test_sentences_under_the_rows_are_no_rows(table, task):
    read = understand({"table": f"{table}\n{task}"})
    assert (read.cells, read.doubts) == (understand({"table": table}).cells, [])
    assert task.splitlines()[-1] in read.notes[-1]


@pytest.mark.parametrize(
    "table",
    [
        "class,text\nham,at noon\nspam,win now\nwork,Send me the report today.",
        "class,text\nham,at noon\nspam,win now\nspam,Come on, you have won a prize.",
        "ham: at noon\nspam: win now\nham: see you\nwork: Send me the report today.",
    ],
)
def test_last_row_may_end_in_a_sentence(table):
    assert understand({"table": table}).cells["text"][-1].endswith(("today.", "prize."))
