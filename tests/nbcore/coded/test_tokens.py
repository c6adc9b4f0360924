from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbcore import InputError, NaiveBayes
from nbcore.coded.tokens import STOP_WORDS, Splitter, count_words, is_chinese, segments, split
from tests.nbcore.samples import seeded

TEXTS = st.one_of(
    st.none(), st.text(max_size=20), st.text("aAbΣé\u0301\u0338猫カ😀\u200d'’_.,=-! \t\n\u00a0", max_size=20)
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I don’t, 'cause it's a no-no!", "i don't cause it's a no no"),
        ("Cafe\u0301 CAFÉ ＣＡＦÉ", "café café café"),
        ("Я и ты", "я и ты"),
        ("Καλή μέρα.", "καλή μέρα"),
        ("मुझे हिंदी पसंद है।", "मुझे हिंदी पसंद है"),
        ("مَرحبا، يا عالم", "مَرحبا يا عالم"),
        ("می\u200cروم", "می\u200cروم"),
        ("我爱Python，真的。", "我 爱 python 真 的"),
        ("私はコーヒーが好き", "私 は コーヒー が 好 き"),
        ("좋은 아침!", "좋은 아침"),
        ("ดีมาก", "ดี ม า ก"),
        ("win £100 ❤️ 👩\u200d🚀", "win 100 ❤ 👩\u200d🚀"),
        ("ok👍🏽👍 🇨🇳🇫🇷 ❤ © 2020", "ok 👍🏽 👍 🇨🇳 🇫🇷 ❤ 2020"),
    ],
)
def test_words_in_many_scripts(text, words):
    assert split(text) == words.split(" ")


def test_segments_keep_the_whole_text():
    assert segments("Hi, 猫!") == [("Hi", True), (", ", False), ("猫", True), ("!", False)]


def counted(texts, lowercase=True, pairs=False, **options):
    documents = count_words(pd.Series(texts, dtype=object), Splitter(lowercase, pairs, **options))
    return [{w: n for w, n in zip(documents.words, row, strict=True) if n} for row in documents.counts.toarray()]


@seeded
@given(st.lists(TEXTS, max_size=8), st.booleans(), st.booleans())
def test_counting_a_column_equals_splitting_each_text(texts, lowercase, pairs):
    words = [split(text or "", lowercase) for text in texts]
    expected = [Counter(own + [" ".join(pair) for pair in pairwise(own)] * pairs) for own in words]
    assert counted(texts, lowercase, pairs) == expected


def test_batches_share_one_vocabulary():
    found = counted([f"Go, w{i // 100}!" for i in range(1000)], pairs=True)
    assert found == [{"go": 1, f"w{i // 100}": 1, f"go w{i // 100}": 1} for i in range(1000)]


def chance_of_first(texts, query, **settings):
    model = NaiveBayes(text=["t"], **settings).fit(pd.DataFrame({"t": texts}), ["a", "b"])
    return model.predict_proba(pd.DataFrame({"t": [query]}))[0, 0]


def test_emoji_are_evidence():
    assert chance_of_first(["the film 😀", "the film 😡"], "😀") == pytest.approx(2 / 3)


def test_vocabulary_pickled_without_emoji_pairs_words_across_them():
    model = NaiveBayes(text=["t"], word_pairs=True).fit(pd.DataFrame({"t": ["so good", "so bad"]}), ["a", "b"])
    bag = model.factor_of("t").bag
    del vars(bag)["emoji"]
    assert bag.splitter.split("so 😀 good") == ["so", "good"]


@pytest.mark.parametrize("stop_words", [["THE", "a"], {"the", "a"}, "english"])
@pytest.mark.parametrize("lowercase", [True, False])
def test_stop_words_are_not_counted(stop_words, lowercase):
    found = chance_of_first(["The the the cat", "a dog"], "the cat", stop_words=stop_words, lowercase=lowercase)
    assert found == pytest.approx(2 / 3)


def test_pairs_join_across_stop_words():
    assert counted(["cat and dog", "and"], pairs=True, stop_words=("and",)) == [{"cat": 1, "dog": 1, "cat dog": 1}, {}]


@pytest.mark.parametrize("stop_words", ["the", 3, [1]])
def test_stop_words_that_are_no_list_of_words_are_refused(stop_words):
    with pytest.raises(InputError) as error:
        chance_of_first(["cat", "dog"], "cat", stop_words=stop_words)
    assert error.value.option == "stop_words"


def test_every_english_stop_word_is_one_word():
    assert all(split(word) == [word] for word in STOP_WORDS["english"])


def test_segmenter_finds_chinese_words():
    assert counted(["我们喜欢Python，非常喜欢"], segment=True) == [{"我们": 1, "喜欢": 2, "python": 1, "非常": 1}]
    # Three words, two in each class: (1 + 1) / (2 + 3) against 1 / (2 + 3).
    assert chance_of_first(["非常满意", "非常失望"], "满意", segment=True) == pytest.approx(2 / 3)


@seeded
@given(st.text("我们喜欢的了猫 aB，😀", max_size=20))
def test_segments_mark_the_words_that_are_counted(text):
    splitter = Splitter(lowercase=False, segment=True, stop_words=("的",))
    pieces = splitter.segments(text)
    assert "".join(piece for piece, _ in pieces) == text.replace("，", ",")
    assert [piece for piece, is_word in pieces if is_word] == splitter.split(text)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["今天天气很好", "我用 iPhone 拍照"], True),
        (["私は学生です"], False),
        (["see 北京 in the spring"], False),
        ([1], False),
    ],
)
def test_chinese_is_told_from_other_text(cells, expected):
    assert is_chinese(pd.Series(cells)) == expected


def test_a_vocabulary_picked_here_counts_as_one_from_another_table():
    documents = count_words(pd.Series(["b a b d", "c d", "d e d"]), Splitter())
    picked = documents.vocabulary(np.array([1, 3]))
    for vocabulary in (picked, pd.Index(["b", "d"])):
        assert documents[np.array([2, 0])].counts_of(vocabulary).toarray().tolist() == [[0, 2], [2, 1]]
