"""numba's cache of compiled kernels, changed so that a fault in it costs only a compilation."""

import importlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core import caching
from numba.core.runtime import rtsys

from chempipe.cache import cache_folder


class _OwnFolder(caching.InTreeCacheLocator):  # type: ignore[misc]
    """Keeps a source file's kernels under `cache_folder()`."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self._cache_path = f"{cache_folder()}/kernels/{self.get_suitable_cache_subpath(file)}"

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Any:
        return super().from_function(function, file) if cache_folder() else None


class _Places(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """`NUMBA_CACHE_DIR`, or else `__pycache__`, which is as safe as the code beside it."""

    _locator_classes = (caching.UserProvidedCacheLocator, caching.InTreeCacheLocator, _OwnFolder)


class _ForgivingCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Places

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load a kernel without first importing all of numba's compiler, as its own method does.

        Compiled code needs only the symbols that the runtime and `hashing` define.
        """
        importlib.import_module("numba.cpython.hashing")
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling an empty or damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
            super().save_overload(signature, compiled)


def keep_compiled(dispatcher: Any) -> Any:
    """Make a numba function keep its machine code between runs, if there is a place for it."""
    if hasattr(dispatcher, "py_func"):  # not under NUMBA_DISABLE_JIT
        with suppress(RuntimeError):  # numba's "no locator available"
            dispatcher._cache = _ForgivingCache(dispatcher.py_func)
    return dispatcher
