"""The file of --plot: checked before any work is done, and written only once the whole picture is drawn."""

import os
from pathlib import Path

from pacbound.errors import InputError, joined
from pacbound.render.charts import Chart

FILE_TYPES = ("pdf", "svg", "png")


def _file_type(path: str) -> str:
    return os.path.splitext(path)[1][1:].lower()


def check(path: str) -> None:
    if _file_type(path) not in FILE_TYPES:
        raise InputError(f"--plot {path}: end the name with {joined('.' + kind for kind in FILE_TYPES)}.")
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise InputError(f"--plot {path}: there is no such folder. Create it, or give another path.")
    if os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
        raise InputError(f"--plot {path}: that is not a file that can be written. Give another path.")
    import pacbound.render.plot  # noqa: F401 (which says how to install matplotlib, if it is missing)


def save(chart: Chart, path: str) -> None:
    from pacbound.render.plot import picture

    try:
        Path(path).write_bytes(picture(chart, _file_type(path)))
    except OSError as error:
        raise InputError(f"--plot {path}: {error.strerror}. Give another path.") from None
