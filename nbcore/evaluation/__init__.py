"""Cross-validated scores. Everything that is learnt is learnt inside the fold."""
