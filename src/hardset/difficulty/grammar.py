"""Grammar difficulty: how rare a sentence's level-3 pattern is."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from hardset.records import Measurement, Parse


class GrammarDimension:
    def __init__(
        self, parse: Callable[[Sequence[str]], list[Parse]], sample: Iterable[Parse], min_count: int = 2
    ) -> None:
        """Patterns are counted in `sample`. One seen under `min_count` times is taken for a parser's error."""
        self._parse, self._min_count = parse, min_count
        self.counts = Counter(parsed.pattern for parsed in sample if parsed.pattern)
        self._total = self.counts.total()

    def measure(self, texts: Sequence[str]) -> list[Measurement | None]:
        return [self._measure(parsed.pattern) for parsed in self._parse(texts)]

    def _measure(self, pattern: str) -> Measurement | None:
        count = self.counts[pattern]
        if count < self._min_count:
            return None
        summary = f"{pattern}: {count} of {self._total:,} parsed sentences"
        details = {"pattern": pattern, "count": count}
        return Measurement(round(math.log2(self._total / count), 4), summary, (), pattern, details)
