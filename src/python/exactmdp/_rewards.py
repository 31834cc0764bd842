"""A file's further rewards, each of which makes a model of its own."""

import os
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeAlias

from . import _core
from ._core import InputError

if TYPE_CHECKING:
    from ._files import ReadOptions

Read: TypeAlias = Callable[[str | None], _core.ModelFile]


class ModelsByReward(Mapping[str, _core.Model | str]):
    """The model under each reward, or why it is bad. It is read when it is first asked for."""

    def __init__(self, names: list[str], read: Read) -> None:
        self._found: dict[str, _core.Model | str | None] = dict.fromkeys(names)
        self._read = read

    def __getitem__(self, name: str) -> _core.Model | str:
        if (found := self._found[name]) is None:
            try:
                found = self._read(name).model
            except InputError as error:
                found = str(error)
            self._found[name] = found
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


def contents_of(path: bytes) -> bytes:
    """A pipe has nothing left after its first reading."""
    file = Path(os.fsdecode(path))
    return file.read_bytes() if file.is_file() else b""


class TableCopy:
    """Reads a table and its reward file as they were when this was made."""

    def __init__(self, path: bytes, options: "ReadOptions", contents: bytes | None = None) -> None:
        self._path, self._options = path, options
        self._files = {path: contents_of(path) if contents is None else contents}
        if rewards := options.reward_file:
            self._files[os.fsencode(rewards)] = contents_of(os.fsencode(rewards))

    def __call__(self, reward: str | None) -> _core.ModelFile:
        with TemporaryDirectory() as folder:
            copies = {path: Path(folder, str(place)) for place, path in enumerate(self._files)}
            for path, file in copies.items():
                file.write_bytes(self._files[path])
            options = copy(self._options)
            if options.reward_file:
                options.reward_file = bytes(copies[os.fsencode(options.reward_file)])
            try:
                return _core.model_from_file(bytes(copies[self._path]), "csv", options, reward)
            except InputError as error:
                message = str(error)
            for path, file in copies.items():
                message = message.replace(str(file), path.decode(errors="replace"))
            raise InputError(message)
