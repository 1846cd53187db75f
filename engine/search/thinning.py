"""An evenly spread few of a sweep's points, for a chart."""

from collections.abc import Iterable

import numpy as np

from wainwright.engine.search.batch import BatchColumn, Points
from wainwright.engine.search.grid import RULESET, subset
from wainwright.engine.search.sweep import concatenated

_NUMBER = ":number"  # a column for each point's place in the whole sweep


def thinned(chunks: Iterable[Points], most: int) -> tuple[Points, int]:
    """One point in every so many, and that stride. Only about `most` are ever kept."""
    kept: list[Points] = []
    stride, count = 1, 0
    for chunk in chunks:
        numbers = np.arange(count, count + len(chunk.legal))
        count += len(chunk.legal)
        chunk.columns[_NUMBER] = BatchColumn(numbers, chunk.columns[RULESET].gaps)
        while count / stride > most:
            stride *= 3
        points = concatenated([*kept, chunk])
        kept = [subset(points, points.columns[_NUMBER].values % stride == 0)]
    [points] = kept
    return points, stride
