"""Stands in for a Mac's disk: below one folder, a name opens in any letter case and with its accents in any form."""

import builtins
import contextlib
import io
import os
import unicodedata

_listdir = os.listdir
_TAKE_A_PATH = ("stat", "lstat", "listdir", "scandir", "open", "mkdir", "rmdir", "readlink", "unlink", "remove")


def install(top, setattr=setattr):
    def key(name):
        return unicodedata.normalize("NFC", name).lower()

    def found(path):
        if not isinstance(path, str | os.PathLike) or not os.fsdecode(path).startswith(f"{top}/"):
            return path
        done = str(top)
        for name in os.fsdecode(path)[len(done) + 1 :].split("/"):
            with contextlib.suppress(OSError):
                name = next((each for each in _listdir(done) if key(each) == key(name)), name)
            done = f"{done}/{name}"
        return done

    def opening(function):
        return lambda path=".", *rest, **options: function(found(path), *rest, **options)

    def naming(function):
        def call(source, target, **options):
            folder, name = os.path.split(target)
            return function(found(source), os.path.join(found(folder), name), **options)

        return call

    for module, name in [*((os, name) for name in _TAKE_A_PATH), (io, "open"), (builtins, "open")]:
        setattr(module, name, opening(getattr(module, name)))
    for name in ("rename", "replace", "link"):
        setattr(os, name, naming(getattr(os, name)))
