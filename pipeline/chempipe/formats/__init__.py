"""File formats: bytes to Arrow tables, and back."""
