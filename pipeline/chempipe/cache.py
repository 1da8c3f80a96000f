"""Where files that can be made again, such as compiled kernels, are kept between runs."""

import os
import stat
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def cache_folder() -> Path | None:
    """Return a writable folder that no other user can change, or None if there is none.

    It is `chempipe` in the user's cache folder, or else `chempipe-UID` in the temporary folder.
    Code is loaded from it, so one that another user made, or could write to, is passed over.
    """
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return _private(Path(home, "chempipe")) or _private_temporary()


def _private_temporary() -> Path | None:
    with suppress(OSError):  # no temporary folder is writable
        return _private(Path(tempfile.gettempdir(), f"chempipe-{os.geteuid()}"))
    return None


def _private(folder: Path) -> Path | None:
    """Make the folder if need be, and return its real path if it is this user's alone."""
    with suppress(OSError):
        if folder.is_absolute():
            folder.parent.mkdir(0o700, exist_ok=True)
            folder = folder.parent.resolve() / folder.name
            if all(map(_guards_entries, folder.parents)):
                folder.mkdir(0o700, exist_ok=True)
                status = folder.lstat()
                own = stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid()
                if own and not status.st_mode & 0o022 and os.access(folder, os.W_OK):
                    return folder
    return None


def _guards_entries(folder: Path) -> bool:
    """Whether other users are unable to rename or replace what this user has in the folder."""
    status = folder.stat()
    shared = status.st_mode & 0o022 and not status.st_mode & stat.S_ISVTX
    return status.st_uid in (0, os.geteuid()) and not shared
