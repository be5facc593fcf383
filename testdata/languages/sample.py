"""A docstring."""
import os.path
from typing import Any as Anything

LIMIT, _floor = 10, 0


@deprecated("use Store")
class Shelf(Base):
    count: int = 0

    def __init__(self, size, *rest, scale: float = LIMIT, **options):
        self.size = size  # a comment
        for index, item in enumerate(rest):
            total = [part for part in item]
        with open(os.path.join(r"\"")) as handle:
            pass

    async def _fit(self, box) -> bool:
        """Fit it.

        .. deprecated:: 2.0
        """
        def inner(depth):
            return f"{{literal}} {depth!r:>{width}} {box['key']} tail"
        try:
            key = lambda entry: entry.name
        except OSError as error:
            count += (found := 1)
        match box:
            case [first, *others]:
                return '''first
                second'''
