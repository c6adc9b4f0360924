"""Chinese is counted in characters on every route, unless words are asked for."""

from nbcore import load_model
from nblab.state.links.choices import Choices
from nblab.state.storage.items import Item
from nblab.state.study import Study
from nblab.state.study.arriving import acceptance, receive
from nblab.state.study.sources import DataSources
from nblab.web.launcher import main

REVIEWS = "评论,态度\n" + "".join(
    f"第{n}次来这家饭店吃饭，服务{word}，味道也{word},{label}\n"
    for n in range(20)
    for word, label in (("非常满意", "好评"), ("十分糟糕", "差评"))
)


def uploaded(text, choices):
    sources = DataSources()
    choices = choices.changed(receive(sources, Item("file", text.encode(), "a.csv"), choices))
    return Study(choices.changed(acceptance(Study(choices, sources))), sources)


def words_of(study):
    return set(study.model.weights().terms["term"])


def test_the_app_and_the_command_both_count_characters(tmp_path):
    (file := tmp_path / "a.csv").write_text(REVIEWS, "utf-8")
    main(["fit", str(file), "-o", str(tmp_path / "m.json")])
    words = words_of(uploaded(REVIEWS, Choices({"data": "iris"})))
    assert words == set(load_model(tmp_path / "m.json").weights().terms["term"])
    assert not any("满意" in str(word) for word in words)


def test_a_link_that_asks_for_words_keeps_them():
    study = uploaded(REVIEWS, Choices({"data": "upload", "segment": True}))
    assert any("满意" in str(word) for word in words_of(study))
