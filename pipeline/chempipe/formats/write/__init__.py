"""Annotated documents into bytes. Only CoNLL needs numba, and nothing here needs torch."""
