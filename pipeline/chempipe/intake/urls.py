"""Listing and reading URLs through fsspec. No other code of chempipe's reaches the network.

A library's error may quote a URL with its credentials, so only the error's kind is passed on.
"""

import io
import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

from chempipe.corpus.files import naming
from chempipe.errors import InputError
from chempipe.locations import public_url

_Result = TypeVar("_Result")

_IN_FLIGHT = 32  # requests, for each worker
_PAGE = 1000  # keys in one reply of S3's
_PAUSES = (0.5, 2.0)  # seconds before each retry
_SILENCE = 120  # seconds, after which a web server counts as lost
_WEB = ("http", "https")
_BUFFER = 1 << 20
_STAMPS = ("ETag", "etag", "Content-MD5", "md5Hash", "Last-Modified", "mtime", "modify")
_AWS_VARIABLES = (
    *("AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_WEB_IDENTITY_TOKEN_FILE"),
    *("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"),
)


class Listed(NamedTuple):
    url: str  # to read it from
    path: str  # the same, without credentials
    inside: str  # its path within the folder that was given; empty if it was given itself
    size: int
    stamp: str  # empty if the server gives no sign of a change


def listed(url: str) -> Iterator[Listed]:
    """The file at a URL, or the files below it by name."""
    shown = public_url(url)
    system, path = _asking(shown, partial(_file_system, url))
    if _scheme(url) == "s3":
        yield from _in_bucket(system, url)
        return
    details = _asking(shown, lambda: system.info(path))
    if details["type"] != "directory":
        yield _described(url, shown, "", details)
        return
    for name, details in sorted(_asking(shown, lambda: system.find(path, detail=True)).items()):
        inside = name.removeprefix(path).lstrip("/")
        below = (f"{folder.rstrip('/')}/{inside}" for folder in (url, shown))
        yield _described(next(below), next(below), inside, details)


def fetch(files: Sequence[tuple[str, str]]) -> list[bytes | InputError]:
    """The content of small files, each given by its URL and the name to show for it."""

    def content(url: str, shown: str) -> bytes | InputError:
        def ask() -> bytes:
            system, path = _file_system(url)
            with system.open(path, "rb", **_streaming(url)) as file:
                return bytes(file.read())

        try:
            return _asking(shown, partial(_s3_object, url) if _scheme(url) == "s3" else ask)
        except InputError as error:
            return error

    # The other file systems share one connection.
    concurrent = all(_scheme(url) in ("s3", *_WEB) for url, _ in files)
    with ThreadPoolExecutor(_IN_FLIGHT if concurrent else 1) as threads:
        return list(threads.map(lambda pair: content(*pair), files))


@contextmanager
def streamed(url: str, shown: str) -> Iterator[BinaryIO]:
    """Read a large file from start to end."""
    system, path = _asking(shown, partial(_file_system, url))
    file = _asking(shown, lambda: system.open(path, "rb", **_streaming(url)))
    with file, io.BufferedReader(_Download(shown, file), _BUFFER) as stream:
        yield stream


def download(url: str, shown: str, path: Path) -> None:
    """Save a large file, starting again if the connection is lost."""
    for pause in (*_PAUSES, None):
        try:
            with streamed(url, shown) as stream, naming(path.parent), path.open("wb") as file:
                return shutil.copyfileobj(stream, file, _BUFFER)
        except _LostError:
            if pause is None:
                raise
            time.sleep(pause)


class _LostError(InputError):
    """A download broke off."""


class _Download(io.RawIOBase):
    def __init__(self, shown: str, file: Any) -> None:
        self._shown, self._file, self._position = shown, file, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        try:
            content = self._file.read(len(buffer))
        except Exception as error:
            raise _LostError(_explained(self._shown, error)) from None
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)


def _scheme(url: str) -> str:
    return url.partition("://")[0].lower()


def _streaming(url: str) -> dict[str, int]:
    """One request for a whole file, since a web server need not give parts of one."""
    return {"block_size": 0} if _scheme(url) in _WEB else {}


def _file_system(url: str) -> tuple[Any, str]:
    import fsspec

    try:
        if _scheme(url) == "s3":
            return _s3(), url
        options = {}
        if _scheme(url) in _WEB:
            from aiohttp import ClientTimeout

            # aiohttp's own limit is five minutes for a whole download.
            timeout = ClientTimeout(sock_connect=_SILENCE, sock_read=_SILENCE)
            options = {"client_kwargs": {"timeout": timeout}}
        system, path = fsspec.url_to_fs(url, **options)
    except ImportError:
        web = _scheme(url) in ("s3", *_WEB)
        remedy = "Run `pip install s3fs`" if web else "Install fsspec's package for it"
        raise InputError(
            f"{public_url(url)}: this kind of URL needs another package. {remedy}."
        ) from None
    except ValueError:
        raise InputError(f"{public_url(url)}: fsspec knows no such URL. Check it.") from None
    return system, path


def _s3() -> Any:
    """Without credentials of the user's own, be anonymous, and ask no other host for any."""
    import fsspec

    files = os.environ.get("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials")
    known = any(map(os.environ.get, _AWS_VARIABLES)) or os.path.isfile(os.path.expanduser(files))  # noqa: PTH111, PTH113
    settings = fsspec.config.conf.get("s3", {})
    anonymous = str(settings.get("anon", not (known or "key" in settings or "profile" in settings)))
    options = {"max_pool_connections": _IN_FLIGHT} | settings.get("config_kwargs", {})
    return fsspec.filesystem(
        "s3",
        anon=anonymous.lower() in ("true", "1"),
        config_kwargs=options,
        use_listings_cache=False,
    )


def _s3_object(url: str) -> bytes:
    """One request, where opening a file takes two."""
    return bytes(_file_system(url)[0].cat_file(url, max_concurrency=1))


def _in_bucket(system: Any, url: str) -> Iterator[Listed]:
    """An object, or else a folder's objects, or else those whose keys start alike."""
    bucket, _, key = url.partition("://")[2].partition("/")
    if (shown := public_url(url)) != url:
        raise InputError(
            f"{shown}: an S3 URL has only a bucket and a key. Give credentials in "
            "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )

    def page(prefix: str, size: int, **more: str) -> Any:
        ask = partial(system.call_s3, "list_objects_v2", Bucket=bucket, Prefix=prefix, MaxKeys=size)
        return _asking(shown, partial(ask, **more))

    def described(item: Any, inside: str) -> Listed:
        address = f"s3://{bucket}/{item['Key']}"
        return Listed(address, address, inside, item["Size"], item["ETag"])

    prefix = key.removesuffix("*")
    if key and not key.endswith(("/", "*")):
        first = page(key, 1).get("Contents")
        if first and first[0]["Key"] == key:
            yield described(first[0], "")
            return
        prefix += "/" if page(f"{key}/", 1).get("Contents") else ""
    more: dict[str, str] | None = {}
    while more is not None:
        reply = page(prefix, _PAGE, **more)
        for item in reply.get("Contents", []):
            if not item["Key"].endswith("/"):
                yield described(item, item["Key"][prefix.rfind("/") + 1 :])
        token = reply.get("NextContinuationToken") if reply.get("IsTruncated") else None
        more = {"ContinuationToken": token} if token else None


def _described(url: str, shown: str, inside: str, details: dict[str, Any]) -> Listed:
    stamp = next(filter(None, map(details.get, _STAMPS)), "")
    size = details.get("size")
    return Listed(url, shown, inside, -1 if size is None else size, str(stamp))


def _asking(shown: str, request: Callable[[], _Result]) -> _Result:
    """Make a request, and again if the fault may pass."""
    pauses = list(_PAUSES)
    while True:
        try:
            return request()
        except (InputError, MemoryError):
            raise
        except Exception as error:
            cause = error.__cause__ if isinstance(error, FileNotFoundError) else None
            if not pauses or not _may_pass(error, cause):
                raise InputError(_explained(shown, error)) from None
        time.sleep(pauses.pop(0))


def _may_pass(error: Exception, cause: BaseException | None) -> bool:
    """fsspec reports every fault of a web server's as a missing file, with the fault as cause."""
    if status := getattr(cause or error, "status", None):
        return bool(status >= 500 or status == 429)
    return isinstance(cause, OSError) or not isinstance(error, FileNotFoundError | PermissionError)


def _explained(shown: str, error: Exception) -> str:
    cause = error.__cause__ if isinstance(error, FileNotFoundError) else None
    status = getattr(cause or error, "status", None)
    if isinstance(error, PermissionError) or status in (401, 403):
        return f"{shown}: access was denied. Check the URL and your credentials."
    if isinstance(error, FileNotFoundError) and not _may_pass(error, cause):
        return f"{shown}: nothing is there. Check the URL."
    kind = f"status {status}" if status else type(cause or error).__name__
    return f"{shown}: it could not be fetched ({kind}). Run the same command again."
