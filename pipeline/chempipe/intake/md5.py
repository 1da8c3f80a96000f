"""Checking a file against the `.md5` beside it, as NLM publishes them."""

import os
import re
from pathlib import Path

from chempipe.corpus.files import checksum
from chempipe.errors import InputError

_MD5 = re.compile(rb"\)\s*=\s*([0-9a-f]{32})\b|^\W*([0-9a-f]{32})\b", re.IGNORECASE)


def check_md5(path: str, given: str) -> None:
    """Look beside the name that was `given`, and then beside the file that it links to."""
    name = next(filter(os.path.isfile, dict.fromkeys((f"{given}.md5", f"{path}.md5"))), None)
    if not name:
        return
    sidecar = Path(name)
    found = _MD5.search(sidecar.read_bytes())
    if not found:
        raise InputError(f"{sidecar}: it holds no MD5 checksum. Download it again, or delete it.")
    if (found[1] or found[2]).decode().lower() != checksum(Path(path), "md5"):
        raise InputError(f"{path}: it fails the checksum in {sidecar.name}. Download both again.")
