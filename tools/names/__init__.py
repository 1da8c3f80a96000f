"""Builds the bundled tables of genes, species, cell lines and variants."""
