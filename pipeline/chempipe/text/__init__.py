"""Tokens, sentences and abbreviations."""
