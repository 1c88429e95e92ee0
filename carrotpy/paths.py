"""Where the data folders are, in a checkout or an installed package, and how a file is replaced."""

import secrets
import shutil
from pathlib import Path

import carrotpy.dictionaries as dictionaries  # mapped into the package by pyproject.toml

DICTIONARIES = Path(dictionaries.__file__).parent
STATIC = DICTIONARIES.parent / "static"
TEMPLATES = DICTIONARIES.parent / "templates"


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that, if the writing fails, the old one is still there."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        path.write_bytes(data)
        return
    target = path.resolve()  # a link goes on pointing at it
    draft = target.with_name(f".carrotpy-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
