"""Find chemicals and diseases in biomedical text, and link them to MeSH."""
