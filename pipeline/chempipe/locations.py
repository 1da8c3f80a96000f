"""Where an input is: at a path, or at a URL."""

import hashlib
import re
from pathlib import Path

Location = Path | str  # a string is a URL

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_USER = re.compile(r"(?<=://)(?:[^/:@]*:(?![0-9]*/)[^@]*|[^/?]*)(?:@[^/@]*)*@")
_QUERY_MARK = re.compile(r"\?[0-9a-f]{8}$")


def is_url(text: str) -> bool:
    return bool(_SCHEME.match(text))


def public_url(url: str) -> str:
    """A URL that can be stored and shown: no user or password, and a checksum for its query."""
    address, _, query = _USER.sub("", url, count=1).partition("#")[0].partition("?")
    if not query or _QUERY_MARK.fullmatch(f"?{query}"):
        return f"{address}?{query}" if query else address
    return f"{address}?{hashlib.sha256(query.encode(errors='replace')).hexdigest()[:8]}"


def base_name(location: Location) -> str:
    """The last part of a path, or of a `public_url`."""
    text = str(location)
    name = text.rpartition("/")[2]
    return _QUERY_MARK.sub("", name) if "?" in name and is_url(text) else name


def common_folder(first: str, last: str) -> str:
    """The deepest folder that holds two files. `os.path.commonpath` would spoil a URL."""
    folder = first.rpartition("/")[0]
    while folder and not last.startswith(f"{folder}/"):
        folder = folder.rpartition("/")[0]
    return folder
