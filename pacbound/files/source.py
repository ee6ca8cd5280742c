"""A file option's value: a path, standard input, or data that is already in memory."""

import errno
import gzip
import io
import json
import os
import re
import stat
import sys
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple, cast

from pacbound.errors import InputError, printable

T = TypeVar("T")
How = TypeVarTuple("How")
MAX_CELLS = 2 * 10**8
MAX_COLUMNS = 10**6
MAX_BYTES = 4 << 30  # of a table, once it is unpacked
BLOCK = 1 << 18  # bytes that are read at a time. The encoding is judged from as many
REMEMBERED = 8  # readings of one file, by each reader
NOT_READ = {rb"\x89HDF": "HDF5", rb"ARROW1": "Arrow", rb"\xfd7zXZ": "xz", rb"\x28\xb5\x2f\xfd": "Zstandard"}
SIGNATURES = NOT_READ | {  # patterns of a file's first bytes
    rb".{5}\0\0\0\{": "safetensors",
    rb"\x93NUMPY": "npy",
    rb"PK(\x03\x04|\x05\x06)": "zip",
    rb"PAR1": "parquet",
    rb"\xd0\xcf\x11\xe0": "workbook",
    rb"\x80[\x02-\x05]": "pickle",
}
TORCH_SUFFIXES = (".pt", ".pth", ".ckpt")
PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib")
CONVERSIONS = {  # of a pickle, by what it should hold and whether PyTorch wrote it
    ("table", False): 'pandas.DataFrame(pandas.read_pickle({})).to_csv("out.csv")',
    ("table", True): 'numpy.save("out.npy", torch.load({}).float().numpy())',
    ("weights", False): 'm = joblib.load({}); numpy.savez("out.npz", coef_=m.coef_, intercept_=m.intercept_)',
    ("weights", True): 'numpy.save("out.npy", torch.cat([v.flatten() for v in torch.load({}).values()]).numpy())',
    ("tensors", False): 'numpy.savez("out.npz", **joblib.load({}))',
    ("tensors", True): 'numpy.savez("out.npz", **{{k: v.float().numpy() for k, v in torch.load({}).items()}})',
}


class Source:
    """It is opened when it is first needed, and parsed once for all methods and all points of a sweep.

    `flag` is empty for a file that was given as a bare word.
    """

    def __init__(self, flag: str, given: Any) -> None:
        self.flag = flag
        self.given = os.fsdecode(given) if isinstance(given, os.PathLike) else given
        self.in_memory = not isinstance(self.given, str)
        self.name = "the array" if self.in_memory else "standard input" if given == "-" else printable(self.given)
        self.readers: dict[object, Any] = {}  # see `remembered`

    @cached_property
    def lasting(self) -> bool:
        """Whether the same data can be found again by the name given."""
        return not self.in_memory and self.given != "-" and os.path.isfile(self.given)

    @cached_property
    def stored(self) -> str:
        """The path of its bytes. Standard input and pipes are copied, so that every reader can seek."""
        with opened(self.given, self.flag) as stream:
            if stat.S_ISCHR(os.fstat(stream.fileno()).st_mode) and not stream.isatty():
                raise self.error("it is empty, or not a file")
            if not stream.peek(1):
                raise self.error("it is empty")
            return os.path.abspath(self.given) if self.lasting else self._copy(stream)

    @cached_property
    def path(self) -> str:
        """The path of its contents, unpacked. A gzip is measured first, so one past the limit fills no disk."""
        with _reopened(self.stored) as file, self.undamaged():
            if not file.peek().startswith(b"\x1f\x8b"):
                return self.stored
            unpacked = gzip.GzipFile(fileobj=file)
            self.check_bytes(unpacked.seek(MAX_BYTES + 1))
            unpacked.seek(0)
            return self._copy(unpacked)

    def _copy(self, stream: io.BufferedIOBase) -> str:
        """The copy has no name in any folder, so nothing is left behind however the process ends."""
        copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
        weakref.finalize(self, copy.close)
        with self.undamaged():
            while block := stream.read(BLOCK):
                copy.write(block)
                self.check_bytes(copy.tell())
            copy.flush()
        return copy.name if isinstance(copy.name, str) else f"/dev/fd/{copy.name}"

    def open(self) -> io.BufferedReader:
        return _reopened(self.path)

    @property
    def typed(self) -> str:
        """Its path, in a line of Python."""
        return repr(self.name if self.lasting else "FILE")

    def named(self, *suffixes: str) -> bool:
        return self.name.lower().removesuffix(".gz").endswith(suffixes)

    def format(self, holds: str = "table") -> str:
        """From the contents, whatever the name says: text, workbook, parquet, npy, npz, safetensors or memory.

        A pickle is refused, with the line that converts what it `holds`: a table, weights or tensors.
        """
        if self.in_memory:
            return "memory"
        with self.open() as file:
            start = file.read(32)
        kind = next((kind for signature, kind in SIGNATURES.items() if re.match(signature, start, re.DOTALL)), "text")
        if kind in NOT_READ.values():
            raise self.error(f"the {kind} format is not read. Unpack it, or save it as CSV, Parquet or .npz")
        by_torch = kind == "zip" or self.named(*TORCH_SUFFIXES)
        kind = self._kind_of_archive() if kind == "zip" else kind
        if kind == "pickle" or (kind == "text" and self.named(*TORCH_SUFFIXES, *PICKLE_SUFFIXES)):
            line = CONVERSIONS[holds, by_torch].format(self.typed)
            cause = "it is a pickle, which could run code, so it is not opened"
            raise InputError(f"{self.flag} {self.name}: {cause}. Convert it where you trust it: {line}".lstrip())
        return kind

    def _kind_of_archive(self) -> str:
        with self.undamaged(), zipfile.ZipFile(self.path) as archive:
            members = [name for name in archive.namelist() if not name.endswith("/")]
        if any(name.endswith(".pkl") for name in members):
            return "pickle"
        if any(name.startswith("xl/") or name == "content.xml" for name in members):
            return "workbook"
        if members and all(name.endswith(".npy") for name in members):
            return "npz"
        mend = "Convert it: inspect log dump FILE > log.json" if self.named(".eval") else "Unpack it"
        raise self.error(f"it is a zip archive, but neither a workbook nor an .npz. {mend}")

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.flag} {self.name}: {cause}{'' if cause[-1] in '.?' else '.'}".lstrip())

    def check_bytes(self, count: int) -> None:
        if count > MAX_BYTES:
            raise self.error(f"it unpacks to over {MAX_BYTES >> 30} GiB, the limit. Save only the columns to be read")

    def check_shape(self, rows: int, columns: int) -> None:
        if columns > MAX_COLUMNS:
            raise self.error(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Save a row per example")
        if rows * columns > MAX_CELLS:
            raise self.error(
                f"it has {rows * columns:,} cells, and the limit is {MAX_CELLS:,}. "
                "Save only the columns to be read, or type --n with --errors or --emp"
            )

    @contextmanager
    def undamaged(self) -> Iterator[None]:
        """Around a library's parser, which may raise anything on a damaged file. A Rust panic is no Exception."""
        try:
            yield
        except (InputError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
            raise
        except BaseException as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise self.error(f"there is no room to unpack it in {tempfile.gettempdir()}. Set TMPDIR") from None
            raise self.error(f"it is truncated or damaged ({printable(error, 80)}). Save it again") from None


def remembered(read: Callable[[Source, *How], T]) -> Callable[[Source, *How], T]:
    """Makes a reader give what it gave before, if it lately read the same file with the same arguments."""

    @wraps(read)
    def remembering(source: Source, *how: *How) -> T:
        import numpy as np

        if read not in source.readers:
            source.readers[read] = lru_cache(REMEMBERED)(lambda *how: read(source, *how))
        with np.errstate(all="ignore"):  # a file may hold any float, and each reader checks what comes of it
            return cast(T, source.readers[read](*how))

    return remembering


def _reopened(path: str) -> io.BufferedReader:
    """On some systems, all who open a path under /dev/fd share one position in it."""
    file: io.BufferedReader = io.BufferedReader(io.FileIO(path), BLOCK)
    file.seek(0)
    return file


def opened(path: str, flag: str) -> io.BufferedReader:
    """The bytes of a file, or of standard input for "-"."""
    if path == "-" and sys.stdin is None:
        raise InputError(f"{flag} -: standard input is closed. Pipe the data in, or give a path.".lstrip())
    try:
        return io.BufferedReader(
            io.FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else io.FileIO(path), BLOCK
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", "no file can have that name")
        raise InputError(f"{flag} {printable(path)}: {cause}. Check the path.".lstrip()) from None


def decoded(stream: io.BufferedReader) -> io.TextIOWrapper:
    """Unicode or cp1252, judged from what has arrived so far. Bytes that do not fit stay distinct, as escapes."""
    start = stream.peek()
    encoding: str = json.detect_encoding(start)
    if encoding == "utf-8" and not start.isascii():
        from charset_normalizer import from_bytes

        whole_characters = start.rstrip(bytes(range(128, 256)))
        best = from_bytes(whole_characters, cp_isolation=["utf_8", "cp1252"], threshold=100).best()
        encoding = "cp1252" if best and best.encoding == "cp1252" else encoding
    return io.TextIOWrapper(stream, encoding, "backslashreplace")
