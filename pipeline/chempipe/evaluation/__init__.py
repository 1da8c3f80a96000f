"""Gold annotations, and scoring against them."""
