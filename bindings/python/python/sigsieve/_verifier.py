"""The reusable verifier."""

from __future__ import annotations

import json
import os
import pathlib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import starmap
from typing import Any, Literal, SupportsBytes

from . import _native, _polars
from ._native import Error, Scheme, VerdictTable
from ._types import (
    ArrowArray,
    ArrowStream,
    BinaryFile,
    Bytes,
    Chain,
    Context,
    Encoding,
    Format,
    Key,
    Keys,
    Path,
    Preset,
    Record,
    SchemeLike,
)
from ._verdicts import Report, Verdict, Verdicts


class Verifier:
    """Says which records are valid.

    Keep one and reuse it: it remembers keys and their tables, which saves time and changes no
    verdict. Threads can share it, and it can be pickled and used after a `fork`.

    Args:
        scheme: The only scheme that counts. Without it, each record names its own.
        key: The only public key that counts. Without it, valid means that the record's own key
            signed it.
        keys: The only public keys that count: a mapping from each `key_id`, a list, or the path of
            a table of keys. BLS keys in it count as proven.
        context: The only values that count for further inputs, such as an identity.
        revoked: A group's `RevocationList` as it is now, or its bytes.
        signature_list: The signature list that a group's signers were given.
        encoding: How a `str` spells bytes.
        columns: For each of these fields, the one name that it is read from.
        dst: A domain separation tag for BLS, in place of the scheme's own.
        keys_proven: Vouches that every key has a checked proof of possession.
        possession: Verifies proofs of possession in place of signatures.
        allow_weak: Allows schemes with less than 112 bits of strength.
        prehashed: Allows ECDSA records with a `digest`. Anyone can forge for a digest of their own
            choosing.
        low_s: Refuses ECDSA signatures whose `s` is above half the group order.
        signature_format: The only form of ECDSA signature that counts.
        method: `"each"` is the plain definition, one record at a time.
        threads: How many compute. By default there is one for each core. Each needs 20 MiB of
            `memory`.
        memory: The bytes for caches and one batch. The default is 256 MiB.
    """

    __slots__ = ("_native", "_settings")

    def __init__(
        self,
        scheme: SchemeLike | None = None,
        key: Key | None = None,
        *,
        keys: Keys | None = None,
        context: Context | None = None,
        revoked: Bytes | SupportsBytes | None = None,
        signature_list: Bytes | None = None,
        encoding: Encoding = "hex",
        columns: Mapping[str, str] | None = None,
        dst: Bytes | str | None = None,
        keys_proven: bool = False,
        possession: bool = False,
        allow_weak: bool = False,
        prehashed: bool = False,
        low_s: bool = False,
        signature_format: Literal["raw", "der"] | None = None,
        method: Literal["auto", "each"] = "auto",
        threads: int | None = None,
        memory: int | None = None,
    ) -> None:
        if key is not None and keys is not None:
            raise Error("key and keys exclude each other")
        if dst is not None and scheme is None:
            warnings.warn(
                "with dst and no scheme, a signature of one scheme can pass under another",
                stacklevel=2,
            )
        # Files are read here, so that a pickled verifier needs none.
        self.__setstate__(
            {
                "scheme": None if scheme is None else Scheme(scheme),
                "key": _frozen(key),
                "keys": None if keys is None else _key_table(keys),
                "context": _frozen(context),
                "revoked": _frozen(revoked),
                "signature_list": _frozen(signature_list),
                "encoding": encoding,
                "columns": list(dict(columns or {}).items()),
                "dst": _frozen(dst),
                "keys_proven": keys_proven,
                "possession": possession,
                "allow_weak": allow_weak,
                "prehashed": prehashed,
                "low_s": low_s,
                "signature_format": signature_format,
                "method": method,
                "threads": threads,
                "memory": memory,
            }
        )

    def verify(self, records: Iterable[Record], /) -> Verdicts[Verdict]:
        """One verdict for each dict, in order. The more at once, the less each costs."""
        if isinstance(records, Mapping):
            raise TypeError("records must be an iterable of dicts; put a single one in a list")
        if isinstance(records, str | bytes | os.PathLike):
            raise TypeError("records must be an iterable of dicts; verify_file reads a file")
        if hasattr(records, "__arrow_c_stream__") and hasattr(records, "columns"):
            raise TypeError("records must be an iterable of dicts; verify_arrow reads a table")
        return Verdicts(self._native.verify(records))

    def verify_one(self, record: Record, /) -> Verdict:
        """The verdict of one dict."""
        return self._native.verify((record,))[0]

    def verify_arrow(self, table: ArrowStream | ArrowArray, /) -> VerdictTable:
        """The verdicts of a table's rows as columns, with no Python object for any row.

        It takes whatever has Arrow's C interface, such as pyarrow, Polars, DuckDB and pandas.
        """
        return self._native.verify_arrow(_polars.readable(table))

    def verify_file(
        self,
        file: Path | BinaryFile,
        /,
        *,
        format: Format | None = None,
        separator: str | None = None,
        preset: Preset | None = None,
        network: str | None = None,
        chains: Iterable[Chain] = (),
    ) -> Verdicts[Report]:
        """All the reports of `iter_file`."""
        return Verdicts(
            self.iter_file(
                file,
                format=format,
                separator=separator,
                preset=preset,
                network=network,
                chains=chains,
            )
        )

    def iter_file(
        self,
        file: Path | BinaryFile,
        /,
        *,
        format: Format | None = None,
        separator: str | None = None,
        preset: Preset | None = None,
        network: str | None = None,
        chains: Iterable[Chain] = (),
    ) -> Iterator[Report]:
        """A report for each record of a file of any length, within the verifier's memory.

        If the file is damaged or cut short, the reports so far come first, and then `Error`.

        Args:
            file: A path or a binary file of JSON or CSV, plain or in gzip.
            format: The format, if its start is not to decide.
            separator: A table's separator, if its header is not to decide.
            preset: The protocol whose own file this is.
            network: The Ethereum network. The default is `"mainnet"`.
            chains: The drand chains, each a name or its parsed `info`. The default is the
                mainnet's.
        """
        rules = ("scheme", "dst", "possession")
        if preset is not None and any(self._settings[name] for name in rules):
            raise Error("a preset sets scheme, dst and possession itself")
        if isinstance(chains, str | Mapping):
            raise TypeError("chains must be a list; put a single chain in one")
        if not isinstance(file, str | os.PathLike) and not hasattr(file, "read"):
            raise TypeError(f"a file must be a path or a binary file, not {type(file).__name__}")
        infos = [one if isinstance(one, str) else json.dumps(dict(one)).encode() for one in chains]
        return _reports(
            _native.FileRun(self._native, format, separator, preset, network, infos), file
        )

    def __getstate__(self) -> dict[str, Any]:
        return self._settings

    def __setstate__(self, settings: dict[str, Any]) -> None:
        self._native = _native.Verifier(settings)
        self._settings = settings

    def __repr__(self) -> str:
        return f"<sigsieve.Verifier of {self._settings['scheme'] or 'any scheme'}>"


def _frozen(value: object) -> object:
    """A copy that can be pickled, and that no later change to `value` reaches."""
    if isinstance(value, Mapping):
        return {name: _frozen(inner) for name, inner in value.items()}
    if isinstance(value, bytearray | memoryview | SupportsBytes):
        return bytes(value)
    return tuple(value) if isinstance(value, list) else value


def _key_table(keys: Keys) -> bytes | list[tuple[str | None, object]]:
    """The contents of a file, or each name with its key."""
    if isinstance(keys, str | os.PathLike):
        return pathlib.Path(keys).read_bytes()
    if isinstance(keys, bytes | bytearray | memoryview):
        raise TypeError("keys must be a mapping, a list or a path; key takes a single one")
    if isinstance(keys, Mapping):
        return [(str(name), _frozen(key)) for name, key in keys.items()]
    return [(None, _frozen(key)) for key in keys]


def _reports(run: _native.FileRun, file: Path | BinaryFile) -> Iterator[Report]:
    with open(file, "rb") if isinstance(file, str | os.PathLike) else nullcontext(file) as opened:
        while (batch := run.next_batch(opened.read)) is not None:
            yield from starmap(Report, batch)
