"""Compiled loops for the few operations that take most of the time."""
