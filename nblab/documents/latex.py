"""Blocks as a LaTeX article. Controls are left out, and a figure becomes its table."""

import re
from collections.abc import Iterable, Sequence
from functools import singledispatch
from typing import Any

import regex

from nblab.documents.blocks import (
    BOLD,
    END_BOLD,
    Block,
    Code,
    DataTable,
    Fold,
    Formula,
    Heading,
    MarkedText,
    Sentence,
    Table,
    on_paper,
)
from nblab.documents.figures import Figure, as_table
from nblab.formats import by_parts
from nblab.language import translate

PREAMBLE = r"""% !TeX program = xelatex
\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,amssymb,array,booktabs,longtable}
\tracinglostchars=3 % a character that no font here has is an error, and not a blank
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
"""
CHINESE = "\\usepackage[scheme=plain]{ctex}\n"
HAN = regex.compile(r"[\p{Han}\u3000-\u30ff\uff01-\uff5e\uffe0-\uffe5]")  # what that package draws
# Scripts that TeX's own fonts lack, with fonts of TeX Live, Linux, Windows and macOS. The first one found is used.
FONTS = {
    "Cyrillic": ("cmunrm.otf", "DejaVu Serif", "Times New Roman"),
    "Greek": ("cmunrm.otf", "DejaVu Serif", "Times New Roman"),
    "Hangul": ("UnBatang.ttf", "Noto Serif CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"),
}
WORD_OR_CHARACTER = regex.compile("".join(rf"(?P<{name}>(?:\p{{{name}}}\p{{M}}*)+)|" for name in FONTS) + ".")
# The symbols of our own sentences that TeX's text fonts lack.
SYMBOLS = {
    "α": r"\alpha", "θ": r"\theta", "λ": r"\lambda", "μ": r"\mu", "σ": r"\sigma", "π": r"\pi", "φ": r"\varphi",
    "Σ": r"\Sigma", "Π": r"\Pi", "∞": r"\infty", "−": "-", "→": r"\to", "←": r"\leftarrow", "≤": r"\le", "≥": r"\ge",
    "≈": r"\approx", "≠": r"\ne", "∝": r"\propto", "√": r"\surd", "<": "<", ">": ">", "|": "|", "⁻": "^{-}",
    "⁺": "^{+}", "ᵢ": "_i", "ⱼ": "_j", "⇒": r"\Rightarrow", "↳": r"\hookrightarrow", "∣": r"\mid", "∼": r"\sim",
    "⋅": r"\cdot", "✓": r"\checkmark", "✕": r"\times", "✗": r"\times", "✚": "+", "★": r"\bigstar", "●": r"\bullet",
    "■": r"\blacksquare", "▬": "-", "◆": r"\blacklozenge", "▲": r"\blacktriangle", "▼": r"\blacktriangledown",
    "▶": r"\blacktriangleright", "◀": r"\blacktriangleleft",
    **{small: f"_{digit}" for digit, small in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{small: f"^{digit}" for digit, small in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}  # fmt: skip
SAFE = str.maketrans(
    {symbol: rf"\ensuremath{{{macro}}}" for symbol, macro in SYMBOLS.items()}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "-": "-{}", "`": r"\textasciigrave{}", '"': r"\textquotedbl{}"}
)
BOLD_WORDS = regex.compile(f"{BOLD}([^{BOLD}{END_BOLD}]*){END_BOLD}")
UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cf}\p{Co}]")
LINE = 90  # the characters of a table that fit across the page

ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)
ESCAPE = re.compile("|".join(map(re.escape, ESCAPES.values())))
TEXT = re.compile(rf"\\text\{{((?:{ESCAPE.pattern}|[^{{}}])*)\}}")  # what `latex_text` gives


def to_latex(title: str, blocks: Iterable[Block]) -> str:
    """A whole article, which loads the Chinese package and other fonts only if it needs them."""
    body = "\n\n".join(filter(None, [rf"\section*{{{inline(title)}}}", *map(written, on_paper(blocks))]))
    chinese = CHINESE if HAN.search(body) else ""
    fonts = "".join(_font_command(script) for script in FONTS if f"\\in{script}{{" in body)
    return f"{PREAMBLE}{chinese}{fonts}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def _font_command(script: str) -> str:
    r"""The definition of \inGreek or its like, which takes its word away from the Chinese package."""
    choice = rf"\errmessage{{Install a font for {script}, such as {FONTS[script][1]}}}"
    for font in reversed(FONTS[script]):
        choice = f"\\IfFontExistsTF{{{font}}}{{\\newfontfamily\\font{script}{{{font}}}}}{{%\n{choice}}}"
    command = rf"\newcommand\in{script}[1]{{{{\ifdefined\makexeCJKinactive\makexeCJKinactive\fi\font{script} #1}}}}"
    return f"\\usepackage{{fontspec}}\n{choice}\n{command}\n"


def _typeset(words: str) -> str:
    """Escaped text with its symbols as maths, and each word in a font that has its letters."""

    def replaced(match: regex.Match[str]) -> str:
        if match.lastgroup and match[0] not in SYMBOLS:
            return rf"\in{match.lastgroup}{{{match[0]}}}"
        return match[0].translate(SAFE)

    return WORD_OR_CHARACTER.sub(replaced, words)


def _maths(latex: str) -> str:
    return TEXT.sub(lambda words: rf"\text{{{UNPRINTABLE.sub('', _typeset(words[1]))}}}", latex)


def inline(text: Any) -> str:
    r"""Text on one line, escaped, with its symbols as maths and its bold words.

    >>> print(inline("α = 5%"))
    \ensuremath{\alpha} = 5\%
    """
    return UNPRINTABLE.sub("", BOLD_WORDS.sub(r"\\textbf{\1}", _typeset(escaped(text))))


@singledispatch
def written(block: Block) -> str:
    """One block, without those inside it."""
    return ""


@written.register
def _sentence(block: Sentence) -> str:
    parts = [
        by_parts(line, inline, lambda latex: f"${_maths(latex)}$") if block.has_formulas else inline(line)
        for line in block.text.splitlines()
    ]
    if block.formula:
        parts.append(written(Formula(block.formula)))
    return "\n\n".join(parts)


@written.register
def _formula(block: Formula) -> str:
    return rf"\[ {_maths(block.latex)} \]"


@written.register
def _heading(block: Heading) -> str:
    return rf"\subsection*{{{inline(block.text)}}}"


@written.register
def _fold(block: Fold) -> str:
    return written(Heading(block.label))


@written.register
def _table(block: Table) -> str:
    # Without the braces, a rule would take a row that starts with a round bracket for its own argument.
    lines = ["{}" + " & ".join(map(inline, row)) + r" \\" for row in [block.head, *block.rows]]
    if block.totals:
        lines.insert(len(lines) - block.totals, r"\midrule")
    lines.insert(1, r"\midrule")
    columns = _columns([block.head, *block.rows])
    return "\n".join([rf"\begin{{longtable}}{{{columns}}}", r"\toprule", *lines, r"\bottomrule", r"\end{longtable}"])


def _columns(rows: Sequence[Sequence[str]]) -> str:
    """Natural widths where the table fits; otherwise wrapped columns that share the line."""
    widths = [max(len(cell) + len(HAN.findall(cell)) for cell in column) + 3 for column in zip(*rows, strict=True)]
    if sum(widths) <= LINE:
        return "l" * len(widths)
    widths = [min(width, LINE // 2) for width in widths]
    shares = (width / sum(widths) for width in widths)
    return "".join(
        rf">{{\raggedright\arraybackslash}}p{{\dimexpr {share:.3f}\linewidth-2\tabcolsep}}" for share in shares
    )


@written.register
def _numbers(block: DataTable | Figure) -> str:
    return "\n\n".join(map(written, as_table(block)))


@written.register
def _code(block: Code) -> str:
    """Escaped line by line, because a user's text in the code could end a verbatim environment."""
    lines = ["\\ " * (len(line) - len(line.lstrip())) + inline(line) for line in block.source.splitlines()]
    return "{\\small\\ttfamily\\raggedright\n" + "\\\\\n".join(rf"\mbox{{}}{line}" for line in lines) + "\\par}"


@written.register
def _marked(block: MarkedText) -> str:
    return rf"\begin{{quote}}{inline(''.join(mark.text for mark in block.marks))}\end{{quote}}"


def escaped(text: Any) -> str:
    """Translated text on one line, in which no character is special to TeX."""
    return " ".join(str(translate(text)).split()).translate(ESCAPES)


def unescaped(latex: str) -> str:
    """The text that `escaped` was given."""
    characters = {escape: chr(code) for code, escape in ESCAPES.items()}
    return ESCAPE.sub(lambda match: characters[match[0]], latex)


def latex_text(text: Any) -> str:
    r"""Words for a formula.

    >>> print(latex_text("50% off"))
    \text{50\% off}
    """
    return rf"\text{{{escaped(text)}}}"
