"""The folders that functions and data files are looked for in."""

from __future__ import annotations

import os
from collections.abc import Iterator


class LoadPath:
    """Folder names here are Python text, not bytes. Listings are kept until `refresh`."""

    def __init__(self) -> None:
        self.folders: list[str] = []  # absolute; the current folder comes before them
        self._listings: dict[str, tuple[int, frozenset[str]]] = {}

    def searched(self) -> list[str]:
        return [os.getcwd(), *self.folders]

    def listing(self, folder: str) -> frozenset[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = _stamp(folder), frozenset(os.listdir(folder))
            except OSError:
                self._listings[folder] = -1, frozenset()
        return self._listings[folder][1]

    def holding(self, entry: str, packages: tuple[str, ...] = ()) -> Iterator[str]:
        """The full name of each file or folder of this name, inside these nested packages."""
        for folder in self.searched():
            for part in (*[f"+{package}" for package in packages], entry):
                if part not in self.listing(folder):
                    break
                folder = os.path.join(folder, part)
            else:
                yield folder

    def refresh(self, everything: bool = False) -> bool:
        """Forget the listings of folders that have changed, and say whether there were any."""
        listings = self._listings.items()
        stale = [folder for folder, (stamp, _) in listings if everything or stamp != _stamp(folder)]
        for folder in stale:
            del self._listings[folder]
        return bool(stale)

    def find_file(self, name: str) -> str | None:
        name = os.path.expanduser(name)
        candidates = (os.path.join(folder, name) for folder in self.searched())
        return next((os.path.normpath(each) for each in candidates if os.path.isfile(each)), None)


def _stamp(folder: str) -> int:
    try:
        return os.stat(folder).st_mtime_ns
    except OSError:
        return -1
