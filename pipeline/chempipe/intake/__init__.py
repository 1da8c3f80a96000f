"""How inputs get into a corpus: finding them, deciding what to read, and reading it."""
