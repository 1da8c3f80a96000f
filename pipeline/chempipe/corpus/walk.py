"""Which files a user means by some files and folders."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from chempipe.corpus.ledger import LEDGER, Ledger
from chempipe.export.manifest import exported_names
from chempipe.progress import describe, say

_PASSED_OVER = re.compile(r"\..*|.*\.md5|readme(\..*)?|.*stats\.html?", re.IGNORECASE | re.DOTALL)


def walk(paths: Iterable[Path], ledger: Ledger, fail: Callable[[str], None]) -> Iterator[Path]:
    """Yield the files in the order given, and those of a folder by name.

    What this corpus wrote is passed over even if it is named, as a shell's `*` does.
    """
    own = cache(partial(exported_names, corpus=ledger.contents.id))
    for path in paths:
        try:
            if path.is_dir():
                files = list(_files_in(path, set(), fail))
                if not files and not own(path) and path.resolve() != ledger.root:
                    fail(
                        f"{path}: this folder holds no input files. Check the path. READMEs, "
                        "hidden files and chempipe's own output are read only if you name them."
                    )
                yield from files
            elif not path.exists():
                fail(f"{path}: no such file or folder. Check the path.")
            elif not path.is_file():
                fail(f"{path}: not a regular file. Save its content to a file, and give that.")
            elif path.name in own(path.parent):
                say(f"{path}: passed over, since this corpus exported it.")
            elif path.suffix != ".md5" or not path.with_suffix("").is_file():  # as in `dumps/*`
                yield path
        except OSError as error:
            fail(describe(error))


def _files_in(folder: Path, seen: set[Path], fail: Callable[[str], None]) -> Iterator[Path]:
    try:
        if folder.resolve() in seen or (folder / LEDGER).exists():
            return
        seen.add(folder.resolve())
        exported = exported_names(folder)
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        error.filename = str(folder)  # and not a file that we only looked for
        fail(describe(error))
        return
    for entry in entries:
        path = Path(entry.path)
        if _PASSED_OVER.fullmatch(entry.name) or entry.name in exported:
            continue
        if path.is_dir():
            yield from _files_in(path, seen, fail)
        elif path.is_file():
            yield path
        elif not path.exists():
            fail(f"{path}: a link to a file that is not there. Mend it or delete it.")
