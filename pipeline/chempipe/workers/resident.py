"""What a worker loads once and keeps, and the fingerprints that say what that is."""

import ctypes
import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from chempipe import bundles
from chempipe.cache import cache_folder
from chempipe.corpus.files import digest_of
from chempipe.corpus.records import Method
from chempipe.errors import ChempipeError
from chempipe.progress import describe
from chempipe.workers.attempts import SetupError
from chempipe.workers.gpu_faults import working_device

if TYPE_CHECKING:
    from chempipe.annotator import Annotator
    from chempipe.features.tagger import Tagger

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_MAX = -1, -2, -4
# oneDNN keeps compiled code for 1,024 shapes of product. Ours seldom recur, and that many take
# hundreds of megabytes.
_SHAPE_CACHES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")

_own = threading.local()
_loading = threading.Lock()


def tagger_fingerprint(dictionary: Path) -> str:
    return _tagger_digest(bundles.fingerprint(dictionary))


def _tagger_digest(dictionary_checksum: str) -> str:
    syntax = bundles.fingerprint(bundles.SYNTAX / "syntax.json")  # it holds its weights' checksum
    return digest_of(bundles.ANNOTATOR_VERSION, dictionary_checksum, syntax)


def describe_method(model: str, dictionary: Path) -> Method:
    folder = bundles.find_model(model)
    model_checksum, dictionary_checksum = map(bundles.fingerprint, (folder, dictionary))
    tagger = _tagger_digest(dictionary_checksum)
    return Method(
        model=model if model in bundles.model_names() else str(folder),
        dictionary=None if dictionary == bundles.DICTIONARY else str(dictionary.resolve()),
        model_checksum=model_checksum,
        dictionary_checksum=dictionary_checksum,
        tagger=tagger,
        annotator=digest_of(tagger, model_checksum),
    )


def dictionary_of(method: Method) -> Path:
    return Path(method.dictionary) if method.dictionary else bundles.DICTIONARY


def annotator(method: Method, gpu: bool | None) -> "Annotator":
    """This thread's annotator. If `gpu` is None, it takes one if it has one that works."""
    for name in _SHAPE_CACHES:
        os.environ.setdefault(name, "64")
    with _not_collecting():
        from chempipe.annotator import Annotator, prepare_worker

    prepare_worker()
    if getattr(_own, "key", None) != (method, gpu):
        keep_freed_memory()
        _own.key = _own.annotator = None
        device = working_device(gpu)
        if device == "cuda" and not os.access(os.path.expanduser("~"), os.W_OK):  # noqa: PTH111
            _move_triton_cache()
        with _setting_up(), _not_collecting():
            loaded = Annotator(bundles.find_model(method.model), dictionary_of(method), device)
            if describe_method(method.model, dictionary_of(method)).annotator != method.annotator:
                raise SetupError(
                    "A worker's model, dictionary or chempipe differs from the one that this run "
                    "began with. Install the same on every machine, and run the command again."
                )
        _own.key, _own.annotator = (method, gpu), loaded
        gc.freeze()  # or every full collection, and the exit, walks all of torch and numba
    resident: Annotator = _own.annotator
    return resident


def _move_triton_cache() -> None:
    """Triton keeps its compiled kernels in the home folder, and cannot do without a folder."""
    if folder := cache_folder():
        os.environ.setdefault("TRITON_HOME", str(folder))


def tagger(dictionary: Path, fingerprint: str) -> "Tagger":
    """This process's tagger, which its threads share."""
    with _setting_up():
        return _load_tagger(dictionary, fingerprint)


@lru_cache(maxsize=1)
def _load_tagger(dictionary: Path, fingerprint: str) -> "Tagger":
    from chempipe.features.tagger import Tagger

    if tagger_fingerprint(dictionary) != fingerprint:
        raise SetupError(
            f"{dictionary}: it or chempipe's tagger has changed since the corpus was annotated. "
            "Run `chempipe annotate` again."
        )
    return Tagger(dictionary, features=())


@contextmanager
def _setting_up() -> Iterator[None]:
    try:
        with _loading:
            yield
    except (ChempipeError, OSError) as error:
        raise SetupError(describe(error)) from None


@contextmanager
def _not_collecting() -> Iterator[None]:
    """Pause Python's garbage collector: loading torch makes many objects, but little garbage."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@cache
def keep_freed_memory() -> None:
    """Every shard needs the same large arrays, and fresh pages cost more than most work on them.

    This also undoes the MALLOC_TRIM_THRESHOLD_ that Dask sets for a cluster that we did not start.
    """
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # glibc's
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**30)
        mallopt(_M_TOP_PAD, 2**26)
        pa.set_memory_pool(pa.system_memory_pool())
