"""Splits text into words, in any script, and lists the stop words."""

import string
import unicodedata
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import regex
from scipy import sparse

from nbcore.errors import InputError
from nbcore.messages import listed, message
from nbcore.utils.arrays import Flags, Ints
from nbcore.utils.progress import check_cancelled

# Scripts written without spaces are cut into single characters, which needs no dictionary. Katakana, which spells
# whole loan words, stays in runs. \w includes combining marks, so Hindi keeps its vowel signs.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
KATAKANA = r"\p{Katakana}ー"
LETTER = rf"[^\W{UNSPACED}{KATAKANA}]"
SPELLED = rf"[{UNSPACED}]\p{{M}}*|[{KATAKANA}]+|(?![\p{{M}}\p{{Cf}}]){LETTER}+(?:'{LETTER}+)*"
# A flag, or a picture with its skin tone, tags and joined pictures. A last variation selector stays outside the word,
# so that both spellings of a heart are one.
PICTURE = r"(?![©®])\p{Extended_Pictographic}[\p{Emoji_Modifier}\U000E0020-\U000E007F]*"
EMOJI = rf"\p{{Regional_Indicator}}{{2}}|{PICTURE}(?:\uFE0F?\u200D{PICTURE})*"
PATTERN = f"{SPELLED}|{EMOJI}"
HAN = regex.compile(r"\p{Han}")
KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
PUNCTUATION = string.punctuation.replace("_", "")  # never at the edge of a word
BATCHES = 16  # so that only this share of the column is ever held in pieces
GLANCE = 200  # texts that tell a column's language

# Function words that say little about a class. The lists are model-written.
# Words of negation and contrast, such as "not", "but", 不 and 没, are left in the text: sentiment turns on them.
_ENGLISH = """
a an the this that these those each every some any all both either such other another same own
i me my mine myself we us our ours ourselves you your yours yourself yourselves
he him his himself she her hers herself it its itself they them their theirs themselves
who whom whose which what when where why how here there then now
am is are was were be been being have has had having do does did doing
will would shall should can could may might must
i'm i've i'll i'd we're we've we'll we'd you're you've you'll you'd he's he'll he'd she's she'll she'd
it's they're they've they'll they'd that's there's here's what's who's let's
about above across after along among around as at before behind below between by down during for from in into
of off on onto out over since through to toward towards under until up upon with within
and or so if because while whether than also just again once
"""
_CHINESE = """
的 地 得 了 着 过 之 所 吗 呢 吧 啊 呀 啦 嘛 哦 么 们 个 些
我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们 自己 其 其他 其它 其中 此 该 各 每 某
这 那 这个 那个 这些 那些 这里 那里 这样 那样 这种 那种 这么 那么 谁 哪 哪个 哪里 什么 怎么 怎样 为什么
是 有 在 会 要 能 可以 将 已 已经 正在 就 就是 也 都 又 还 还是 再 才
和 与 及 以及 或 或者 并 并且 而 而且 则 因为 所以 因此 由于 如果 于是 然后
把 被 让 给 对 对于 关于 从 向 到 于 以 为 为了 由 跟 通过 根据 按照 等 等等 一个 一些 一种
"""

STOP_WORDS: dict[str, tuple[str, ...]] = {"english": tuple(_ENGLISH.split()), "chinese": tuple(_CHINESE.split())}
STOP_WORD_LABELS = {"english": message("English"), "chinese": message("Chinese")}


def tidy(text: str) -> str:
    """One spelling for accents, full-width letters and apostrophes."""
    return unicodedata.normalize("NFKC", text).replace("’", "'")


@dataclass(frozen=True)
class Splitter:
    """Every choice that decides what the words of a text are.

    >>> Splitter(stop_words=("the",)).split("The film 😀")
    ['film', '😀']
    >>> Splitter().split("非常满意"), Splitter(segment=True).split("非常满意")
    (['非', '常', '满', '意'], ['非常', '满意'])
    """

    lowercase: bool = True
    pairs: bool = False  # also count neighbouring words, once the stop words are gone
    segment: bool = False  # cut Chinese into words rather than characters
    emoji: bool = True
    stop_words: tuple[str, ...] = ()  # dropped whatever their case

    @cached_property
    def _word(self) -> regex.Pattern[str]:
        pattern = PATTERN if self.emoji else SPELLED
        return regex.compile(rf"(\p{{Han}}+|{pattern})" if self.segment else f"({pattern})")

    @cached_property
    def _stopped(self) -> frozenset[str]:
        return frozenset(tidy(word).strip().lower() for word in self.stop_words)

    def split(self, text: str) -> list[str]:
        """The single words of a text, in order."""
        if text.isascii() and text.isalnum():
            words = [text.lower() if self.lowercase else text]
        else:
            words = self._word.findall(tidy(text).lower() if self.lowercase else tidy(text))
        if self.segment:
            words = [word for run in words for word in _chinese_words(run)]
        if self.stop_words:
            words = [word for word in words if word.lower() not in self._stopped]
        return words

    def segments(self, text: str) -> list[tuple[str, bool]]:
        """The whole text in pieces, each with whether it is a word that counts."""
        pieces = []
        for i, piece in enumerate(self._word.split(tidy(text))):
            if i % 2 == 1:
                words = _chinese_words(piece) if self.segment else [piece]
                pieces += [(word, word.lower() not in self._stopped) for word in words]
            elif piece:
                pieces.append((piece, False))
        return pieces


def _chinese_words(run: str) -> list[str]:
    """A run of Chinese characters as jieba's words; any other word as it is."""
    if not HAN.match(run):
        return [run]
    import rjieba  # here, since loading its dictionary takes time and memory

    return rjieba.cut(run)


@cache
def _plain_splitter(lowercase: bool, segment: bool) -> Splitter:
    return Splitter(lowercase=lowercase, segment=segment)


def split(text: str, lowercase: bool = True) -> list[str]:
    """The words of a text, in order."""
    return _plain_splitter(lowercase, False).split(text)


def segments(text: str, segment: bool = False) -> list[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is a word."""
    return _plain_splitter(True, segment).segments(text)


def is_chinese(column: pd.Series) -> bool:
    """Whether most of a column's words are Chinese characters, without the kana that would make it Japanese.

    >>> is_chinese(pd.Series(["我爱 Python", None])), is_chinese(pd.Series(["東京大学の先生"]))
    (True, False)
    """
    glance = column.iloc[:: max(1, len(column) // GLANCE)]
    words = [word for text in glance if isinstance(text, str) for word in split(text[:500])]
    han = sum(1 for word in words if HAN.match(word))
    kana = sum(1 for word in words if KANA.match(word))
    return han > len(words) / 2 and kana < han / 20


@dataclass(frozen=True, eq=False)
class Documents:
    """Counts of every word that a column holds. Nothing is learnt here: a vocabulary picks from these."""

    counts: sparse.csr_array
    words: pd.Index
    present: Flags
    # The latest vocabularies and their places in `words`, which spares the folds of a table from looking words up.
    picked: deque[tuple[pd.Index, Ints]] = field(default_factory=lambda: deque(maxlen=6))

    def __getitem__(self, rows: Ints) -> "Documents":
        return Documents(self.counts[rows], self.words, self.present[rows], self.picked)

    def vocabulary(self, places: Ints) -> pd.Index:
        """The words at these places, which are in order."""
        if len(places) == len(self.words):
            return self.words
        words = self.words[places]
        self.picked.append((words, places))
        return words

    def counts_of(self, vocabulary: pd.Index) -> sparse.csr_array:
        """With a column for each word of a vocabulary, which may be another table's."""
        for words, places in self.picked.copy():
            if words is vocabulary:
                return self.counts[:, places]
        own, wanted = (pa.array(index, pa.large_string()) for index in (self.words, vocabulary))
        position = pc.index_in(own, wanted).fill_null(-1).to_numpy()
        known: Ints = np.flatnonzero(position >= 0)
        x = self.counts[:, known]
        return sparse.csr_array((x.data, position[known][x.indices], x.indptr), shape=(x.shape[0], len(vocabulary)))


def count_words(texts: pd.Series, splitter: Splitter) -> Documents:
    """Split at spaces in Arrow, a batch at a time, then run the slow pattern on the distinct pieces only."""
    texts = texts.astype("str")
    step = max(len(texts) // BATCHES + 1, 400)
    starts = range(0, max(len(texts), 1), step)
    batches = [_cut(texts.iloc[start : start + step], splitter.lowercase) for start in starts]
    pieces = pa.chunked_array([pieces for pieces, _, _ in batches]).combine_chunks().dictionary_encode()
    spelling, words = _spelling(pieces.dictionary.to_pylist(), splitter)
    numbers = np.split(pieces.indices.to_numpy(), np.cumsum([len(own) for own, _, _ in batches]))
    parts = []
    streams = []
    while batches:  # each is freed once it is counted
        check_cancelled()
        _, order, ends = batches.pop(0)
        stream = spelling[numbers.pop(0)[order]]
        parts.append(_tally(stream.indices, stream.indptr[ends], len(words)))
        if splitter.pairs:
            streams.append((stream.indices, np.diff(stream.indptr[ends])))
    counts = sparse.vstack(parts, format="csr")
    if splitter.pairs:
        ids, lengths = map(np.concatenate, zip(*streams, strict=True))
        pair_counts, names = _pairs(ids, lengths, words)
        counts = sparse.hstack([counts, pair_counts], format="csr")
        words = words.append(names)
    return Documents(counts, words, texts.notna().to_numpy())


def _cut(texts: pd.Series, lowercase: bool) -> tuple[pa.Array, Ints, Ints]:
    """The distinct pieces between spaces; which of them comes at each place; and the places where texts end."""
    check_cancelled()
    spaced = pc.ascii_split_whitespace(pa.chunked_array([pa.array(texts)]).fill_null("").combine_chunks())
    raw = spaced.values.dictionary_encode()
    bare = pc.ascii_trim(raw.dictionary, PUNCTUATION)
    pieces = (pc.ascii_lower(bare) if lowercase else bare).dictionary_encode()
    return pieces.dictionary, pieces.indices.to_numpy().take(raw.indices.to_numpy()), np.array(spaced.offsets)


def _spelling(pieces: list[str], splitter: Splitter) -> tuple[sparse.csr_array, pd.Index]:
    """All words, and a matrix whose row p lists piece p's words in order: picking its rows spells out a text."""
    found = [splitter.split(piece) for piece in pieces]
    ids, words = pd.factorize(pd.array(list(chain.from_iterable(found)), dtype="str"), sort=True)
    starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
    shape = (len(pieces), max(len(words), 1))
    return sparse.csr_array((np.ones(len(ids), np.int8), ids.astype(np.int32), starts), shape=shape), pd.Index(words)


def _tally(ids: Ints, ends: Ints, size: int) -> sparse.csr_array:
    # Turning rows into columns brings equal words together, in linear time.
    counts = sparse.csr_array((np.ones(len(ids), np.int32), ids, ends), shape=(len(ends) - 1, size)).tocsc()
    counts.sum_duplicates()
    return counts.tocsr()


def _pairs(ids: Ints, lengths: Ints, words: pd.Index) -> tuple[sparse.csr_array, pd.Index]:
    """Counts and names of neighbouring words within each document."""
    size = max(len(words), 1)
    first = np.delete(np.arange(len(ids)), lengths.cumsum()[lengths > 0] - 1)
    keys, pair_ids = np.unique(ids[first].astype(np.int64) * size + ids[first + 1], return_inverse=True)
    pair_ends = np.concatenate([[0], np.maximum(lengths - 1, 0).cumsum()])
    return _tally(pair_ids, pair_ends, len(keys)), words[keys // size] + " " + words[keys % size]


def stop_list(given: Any) -> tuple[str, ...]:
    """The words that the argument `stop_words` stands for: None, the name of a built-in list, or the words.

    >>> stop_list(["the", "a"]), stop_list("english")[:3]
    (('a', 'the'), ('a', 'an', 'the'))
    """
    if given is None:
        return ()
    if isinstance(given, str):
        if given in STOP_WORDS:
            return STOP_WORDS[given]
    elif isinstance(given, Iterable):
        words = list(given)
        if all(isinstance(word, str) for word in words):
            return tuple(sorted(set(words)))
    fault = message(
        "stop_words must be a list of words, or the name of a built-in list; those are {names}.",
        names=listed(STOP_WORDS),
    )
    raise InputError(fault, "stop_words")
