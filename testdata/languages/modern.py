from __future__ import annotations
import typing as t
from . import core
from ..util import (first, second as other)
from .more import *

__all__ = ["Box", "read"] + core.__all__
__all__ += ("Pair", "gone")
__all__.append("extra")
__all__.remove("gone")

type Pair[K, V: Hashable = str] = tuple[K, V]


class Box[T = int, *Ts, **P](core.Base[T], metaclass=Meta):
    limit: int = 0

    def reset(self):
        self.items = []
        self.dirty, self.limit = False, 1
        type(self).count = 0

    def __init__(this, a, /, b: int = 1, *rest: str, c, **more):
        this.items: list[T] = list(a)
        this.size = b
        with open(c) as this.file:
            pass

    @property
    def size(self) -> int: ...
    @size.setter
    def size(self, value): ...

    @staticmethod
    def copy(source):
        source.copied = True


@t.overload
def read(key: int) -> int: ...
@t.overload
def read(key: str) -> str: ...
def read(key, *, retries=retries):
    global cache
    cache = total = load()

    def bump():
        nonlocal total
        total += 1

    rows = [last := row for row, rank in key]
    match key:
        case Point(x=0, y=height) as point: pass
        case {"kind": Kind.A, KEY.b: [head, *tail], **rest}: pass
        case (None as only) | only: pass
    try:
        return (key.
  lower())
    except KeyError as error:
        raise


if __name__ == "__main__":
    arguments = read(1)
