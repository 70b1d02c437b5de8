"""What reading and embedding have lately cost, in seconds of one slot."""

from collections import defaultdict

from ...state.files.backlog import OVERHEAD_BYTES, kind_of
from ...state.files.file_table import File

HALF_LIFE_SECONDS = 120
MIN_MEASURED_SECONDS = 0.5


class Cost:
    """Seconds for each unit of work. Threads may lose an addition to each other, which hardly moves it."""

    def __init__(self) -> None:
        self.seconds = self.units = 0.0

    def add(self, seconds: float, units: float) -> None:
        kept = 0.5 ** (seconds / HALF_LIFE_SECONDS)
        self.seconds, self.units = kept * self.seconds + seconds, kept * self.units + units

    @property
    def is_measured(self) -> bool:
        return self.seconds >= MIN_MEASURED_SECONDS and self.units > 0

    def of(self, units: float) -> float:
        return units * self.seconds / self.units if self.units else 0


class Costs:
    def __init__(self) -> None:
        self.embedding = Cost()
        """By the passage."""
        self.reading: dict[str, Cost] = defaultdict(Cost)
        """By the byte, for each kind of file."""
        self.any_file = Cost()
        self.further_step = Cost()
        """Such as a page of OCR."""

    def read(self, file: File, seconds: float, is_further: bool) -> None:
        self.reading[kind_of(file.path)].add(seconds, 0 if is_further else max(file.size, 0) + OVERHEAD_BYTES)
        self.any_file.add(seconds, not is_further)
        if is_further:
            self.further_step.add(seconds, 1)
