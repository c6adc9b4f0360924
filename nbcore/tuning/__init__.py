"""From the plain model to the most accurate one that can still show its working, by the training rows alone.

A line is one column's or pair's term in the score. Each row's lines come from counts without that row or its fold,
one of five. Every step judges by the summed log loss of those lines, and a change must lower it by at least 1.

1. Each column takes the reading whose line, alone and at its best weight, loses least: a Gaussian, supervised bins
   or two numbers of equal bins; for a text, multinomial, complement or Bernoulli, TF-IDF and pairs of words. Of more
   than 200 Gaussian columns, only the 100 most informative and those with missing values are tried. The others take
   the reading that most of those chose. Of more than 1,000, only the 100 are tried, and the others stay as they are.
2. α walks down its list, or else up, while the loss falls. The weights are fitted again at each value.
3. A line's z-score is the loss's slope in its weight at 0, over that slope's standard error. Lines that fail
   Benjamini and Hochberg's test at 2% pay a price on their weight, which is high where few lines pass.
4. In up to four rounds, pairs are ranked by that z-score at the present weights. Those above 2.5 that pass the test
   join, no column in more than four a round. All weights are fitted again, and a pair at 0 leaves. A pair's table is
   smoothed towards the product of its margins, by half a row in the mean cell.

Fewer than 20,000 rows are used when columns × classes pass 400. Copies are kept together once they are a quarter of
the rows.
"""

from nbcore.tuning.gains import column_worth, cross_validate_steps
from nbcore.tuning.model import TunedNaiveBayes
from nbcore.tuning.steps import STEPS, TITLES, Step

__all__ = ["STEPS", "TITLES", "Step", "TunedNaiveBayes", "column_worth", "cross_validate_steps"]
