"""Dictionaries: their sources and their compiled form."""
