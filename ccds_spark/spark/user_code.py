"""Send users' own scorers to executors that cannot import them."""

import functools
import io
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, TypeVar

from ccds_spark.errors import CcdsError

T = TypeVar("T")

_CachedFunction = type(functools.cache(len))
_FROM_IMPORT = ("__builtins__", "__loader__", "__path__", "__spec__")
"""What importing a module adds to it. These belong to the driver's process."""


class Shipped(Generic[T]):
    """An object, pickled with as much of the user's own code as it refers to.

    PySpark does this for a script or a notebook, but of a module it sends only the name.
    """

    def __init__(self, value: T) -> None:
        from pyspark import cloudpickle

        own = {name: module for name, module in sys.modules.copy().items() if _is_own(name)}

        class Pickler(cloudpickle.CloudPickler):
            def reducer_override(self, obj: Any) -> Any:
                # Left alone, a function under `@cache` would go by name.
                if isinstance(obj, _CachedFunction) and obj.__module__ in ("__main__", *own):
                    return _cached, (obj.__wrapped__, obj.cache_parameters())
                # Before Python 3.12 this holds a lock, which cannot be pickled.
                if isinstance(obj, functools.cached_property):
                    return type(obj), (obj.func,), {"attrname": obj.attrname}
                # A module is made first and filled afterwards, so modules may refer to each other.
                if isinstance(obj, ModuleType) and obj.__name__ in own:
                    names = {
                        key: each for key, each in vars(obj).items() if key not in _FROM_IMPORT
                    }
                    return ModuleType, (obj.__name__,), names
                return super().reducer_override(obj)

        with ExitStack() as stack, io.BytesIO() as stream:
            for name in own.keys() - cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(own[name])
                stack.callback(cloudpickle.unregister_pickle_by_value, own[name])
            try:
                Pickler(stream).dump(value)
            except (TypeError, pickle.PicklingError) as error:
                raise CcdsError(
                    f"a scorer cannot be sent to Spark: {error}; open files and connections inside "
                    "a function, which @functools.cache can run once in each worker"
                ) from None
            self._pickled = stream.getvalue()

    def open(self) -> T:
        """A worker unpickles it once, so whatever it loads lasts from task to task."""
        return _unpickle(self._pickled)


_unpickle = functools.lru_cache(maxsize=4)(pickle.loads)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)


def _is_own(name: str) -> bool:
    """Whether a loaded module is the user's own source, and not Python's, ours or a library's."""
    module, package = sys.modules[name], name.partition(".")[0]
    if package in sys.stdlib_module_names or package in ("ccds_spark", "pyspark", "__main__"):
        return False
    found = getattr(module, "__dict__", {})
    if found.get("__name__") != name:
        return False
    if file := found.get("__file__"):
        return file.endswith(".py") and _is_own_path(Path(file))
    folders = list(found.get("__path__") or ())  # A package with no `__init__.py` has no file.
    return bool(folders) and all(_is_own_path(Path(folder)) for folder in folders)


def _is_own_path(path: Path) -> bool:
    return not any(map(_holds_libraries, path.parents)) and path.exists()


@functools.cache
def _holds_libraries(folder: Path) -> bool:
    return folder.name in ("site-packages", "dist-packages") or any(folder.glob("*.dist-info"))
