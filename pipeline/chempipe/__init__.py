"""Find and link chemicals, diseases, genes, species, variants and cell lines in text."""

import importlib
from typing import TYPE_CHECKING

from chempipe.errors import ChempipeError, IncompleteError, InputError, UsageError

__all__ = [
    "ChempipeError",
    "Corpus",
    "IncompleteError",
    "InputError",
    "Mention",
    "Pipeline",
    "UsageError",
    "load",
]

if TYPE_CHECKING:
    from chempipe.api.corpus import Corpus
    from chempipe.api.pipeline import Mention, Pipeline, load
else:
    # Imported on first use: torch takes seconds, and every command imports this package.
    _HOMES = {"Corpus": "corpus", "Mention": "pipeline", "Pipeline": "pipeline", "load": "pipeline"}

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.api.{_HOMES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
