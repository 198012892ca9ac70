"""Working through many games a batch at a time, which keeps temporary arrays small."""

BATCH = 8_192


def batches(count: int) -> list[slice]:
    return [slice(start, start + BATCH) for start in range(0, count, BATCH)]
