"""A typed text, with every word tinted by the class that it favours."""

import numpy as np
import streamlit as st

from nbcore.factors.base import UNSEEN
from nbcore.tokens import segments
from nbui.formats import number
from nbui.lab import Lab
from nbui.text import aside, html

MOST_CHARACTERS = 5000
DECISIVE = 3  # the log-odds at which a word gets the strongest tint


def tinted(lab: Lab) -> None:
    found = lab.solution
    k, j = lab.two_classes(found.ranking)
    for column in (name for name in lab.query if name in lab.model.owner_ and lab.is_text(name)):
        evidence = found.word_evidence(column, k, j)
        unknown = {line.word for line in found.left_out if line.column == column and line.left_out == UNSEEN}
        spans = []
        for piece, is_word in segments(lab.query[column][:MOST_CHARACTERS]):
            word = piece.lower() if lab["lowercase"] else piece
            if is_word and word in unknown:
                spans.append(f'<span class="unknown" title="not in the vocabulary, so left out">{html(piece)}</span>')
            elif is_word and word in evidence:
                x = evidence[word]
                opacity = round(20 + 150 * min(abs(np.nan_to_num(x)) / DECISIVE, 1))
                colour = f"{lab.palette.colour_of(lab.series[j if x < 0 else k])}{opacity:02x}"
                spans.append(f'<span style="background:{colour}" title="{number(x, 3, True)}">{html(piece)}</span>')
            else:
                spans.append(html(piece))
        st.html(f'<p class="nb message">{"".join(spans)}</p>')
        aside("Each word has the colour of the class it favours.", unknown and "A wavy line marks an unknown word.")
