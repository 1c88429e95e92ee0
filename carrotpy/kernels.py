"""The one way to compile a hot loop, and to keep its machine code on disk.

Numba trusts its cache: a damaged file can crash the process, and a constant edited in another file goes
unnoticed. So each kernel has a folder of its own, with a seal: a checksum of the folder's files and of all
that was compiled into them. A folder whose seal does not match is emptied before Numba reads it.
"""

import logging
import os
import shutil
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_SEAL = "seal"
_opening = threading.Lock()

compiling = threading.Event()
"""Set once this process has had to compile a kernel, so that an interface can say why it waits."""


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and let other threads run meanwhile."""
    compiled: Any = None
    folder: _Folder | None = None
    sealed = 0  # signatures

    @wraps(function)
    def run(*arguments: Any) -> Any:
        nonlocal compiled, folder, sealed
        if compiled is None:
            with _opening:
                if compiled is None:
                    folder = _Folder.open(function)
                    compiled = _dispatcher(function, folder)
        try:
            result = compiled(*arguments)
        except OSError:  # it was compiled, but could not be saved: the disk may be full
            result = compiled(*arguments)
        if folder and len(compiled.signatures) != sealed:
            sealed = len(compiled.signatures)
            folder.seal()
        return result

    overload(run, jit_options=_OPTIONS, strict=False)(lambda *_: function)  # for other kernels to call
    return cast(Function, run)


def subkernel(function: Function) -> Function:
    """A step for kernels to call, from any file. Python cannot call it."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


@subkernel
def borrowed(array: NDArray[Any]) -> NDArray[Any]:
    """A view of a kernel's argument, to pass to subkernels without the cost of counting its references.

    The array must be contiguous and not made by the kernel, and the view must not be returned.
    """
    return numba.carray(_pointer(array.ctypes.data), array.shape, array.dtype)


def _type_pointer(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return numba.types.voidptr(address), generate


_pointer = intrinsic(_type_pointer)


def awaits_compiling(function: Any) -> bool:
    """Whether a kernel has a folder to be kept in, and nothing there yet."""
    with _opening:
        folder = _Folder.open(function.__wrapped__)
    return folder is not None and not (folder.path / _SEAL).exists()


def compile_for(function: Any, arguments: Sequence[Any]) -> None:
    """Compile a kernel for arguments of these types and keep it, without running it."""
    if folder := _Folder.open(function.__wrapped__):
        _dispatcher(function.__wrapped__, folder).compile(tuple(map(numba.typeof, arguments)))
        folder.seal()


def _dispatcher(function: Callable[..., Any], folder: "_Folder | None") -> Any:
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder.path) if folder else usual
    try:
        return numba.njit(nogil=True, cache=folder is not None, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual


class _Folder:
    """Where one kernel's machine code is kept."""

    def __init__(self, path: Path, fingerprint: int) -> None:
        self.path, self._fingerprint = path, fingerprint

    @classmethod
    def open(cls, function: Callable[..., Any]) -> "_Folder | None":
        """The first that can be written, with nothing stale or damaged left in it."""
        name = f"{function.__module__.removeprefix('carrotpy.')}.{function.__name__}"
        fingerprint = zlib.crc32(repr([_source(__file__), *_compiled_in(function, set())]).encode())
        for root in _roots():
            with suppress(OSError):
                folder = cls(root / name, fingerprint)
                folder._prepare()
                return folder
        compiling.set()
        _say("No folder can keep carrotpy's kernels, so every start compiles them. Set NUMBA_CACHE_DIR.")
        return None

    def seal(self) -> None:
        with suppress(OSError):
            if not self._is_sealed():
                (self.path / _SEAL).write_bytes(self._checksum())

    def _prepare(self) -> None:
        is_sound = self._is_sealed()
        if not is_sound:
            with suppress(FileNotFoundError):  # it is new, or another process is emptying it too
                shutil.rmtree(self.path)
            self.path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=self.path).close()
        if not is_sound:
            compiling.set()
            _say("Compiling carrotpy's kernels. This happens once, in under 30 s.")

    def _is_sealed(self) -> bool:
        try:
            return (self.path / _SEAL).read_bytes() == self._checksum()
        except OSError:
            return False

    def _checksum(self) -> bytes:
        checksum = self._fingerprint
        for file in sorted(self.path.glob("*/*.nb[ic]")):
            checksum = zlib.crc32(file.read_bytes(), checksum)
        return b"%08x" % checksum


def _roots() -> Iterator[Path]:
    """The folders that may hold kernels, best first. Installations that share one keep apart in it."""
    package = Path(__file__).parent
    installation = f"{package} {sys.implementation.cache_tag} {numba.__version__} {np.__version__}"
    name = f"kernels-{zlib.crc32(os.fsencode(installation)):08x}"
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR, name).absolute()
    yield package / "__pycache__" / name
    with suppress(RuntimeError):  # the user has no home
        own = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
        yield Path(own, "carrotpy", name)


def _compiled_in(function: Callable[..., Any], seen: set[object]) -> Iterator[object]:
    """What a function's machine code depends on: its source, constants, named tuples and other kernels."""
    seen.add(function)
    yield _source(function.__code__.co_filename)
    names = _names(function.__code__)
    values = [*map(function.__globals__.get, names), *function.__annotations__.values()]
    for value in values:  # which grows
        if isinstance(inner := getattr(value, "__wrapped__", None), FunctionType):
            if inner not in seen:
                yield from _compiled_in(inner, seen)
        elif isinstance(value, ModuleType):
            if value.__name__.partition(".")[0] not in ("numba", "numpy") and value not in seen:
                seen.add(value)
                values += map(vars(value).get, names)
        elif isinstance(value, type) and hasattr(value, "_fields"):
            yield value, value._fields
            values += value.__annotations__.values()
        elif isinstance(value, np.ndarray):
            yield value.tolist()
        elif isinstance(value, int | float | str | tuple | np.generic):
            yield value


def _names(code: CodeType) -> list[str]:
    """The globals and attributes that some code reads, with the functions inside it."""
    inner = [name for part in code.co_consts if isinstance(part, CodeType) for name in _names(part)]
    return [*code.co_names, *inner]


@cache
def _source(path: str) -> int:
    return zlib.crc32(Path(path).read_bytes())


@cache
def _say(message: str) -> None:
    """Each message is given once."""
    logging.getLogger("carrotpy").warning(message)
