"""Training and scoring of the POS tagger and the chunker."""
