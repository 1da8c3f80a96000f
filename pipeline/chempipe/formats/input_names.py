"""The names of the input formats. The commands import this without the readers."""

AUTOMATIC = "auto"  # tell each file's format from its content, whatever was given before
FORMATS = (
    *("pubmed-xml", "nbib", "bioc-xml", "bioc-json", "pubtator", "jats"),
    *("json", "table", "parquet", "text"),
)
