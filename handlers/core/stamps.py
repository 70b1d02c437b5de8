"""A stamp names what an outcome depended on, with the values of the time. A file whose stamp differs is read again.

That one rule covers a better reader, Tesseract arriving, a new password, a raised limit and another model. Since a
stamp holds only the factors that bore on its file, a new password rereads the locked files and no others.
"""

import json
from collections.abc import Iterable, Mapping


class Stamps:
    def __init__(self, factors: Mapping[str, str]) -> None:
        self.factors = dict(factors)
        self._verdicts: dict[str, bool] = {}  # a desk has few different stamps

    def make(self, depends_on: Iterable[str]) -> str:
        return json.dumps({name: self.factors.get(name) for name in sorted(depends_on)}, separators=(",", ":"))

    def is_current(self, stamp: str) -> bool:
        if stamp not in self._verdicts:
            self._verdicts[stamp] = stamp == self.make(json.loads(stamp))
        return self._verdicts[stamp]
