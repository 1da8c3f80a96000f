"""Mentions for people to read: in the terminal, and as self-contained HTML pages."""
