"""A sparse matrix's columns as numbers of either sign, for logistic regression."""

from dataclasses import dataclass

from scipy import sparse

from nbcore.coded.rows import Rows
from nbcore.encoders.bags import Bag


@dataclass(frozen=True, eq=False, kw_only=True)
class SignedBag(Bag):
    """A block that stays sparse as counts do, and may hold negative numbers."""

    def raw(self, rows: Rows) -> sparse.csr_array:
        """The values, which may be negative."""
        return rows.signed(self.columns)
