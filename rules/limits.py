"""The stated limits. Each is far above real use, and is refused at once."""

FILE_BYTES = 5 * 1024 * 1024
FORMULA_CHARACTERS = 10_000
LEVELS = 100
PARTS = 20_000
RANGE = 10_000
TERMS = 250_000
SWEEP_POINTS = 10_000_000
ROUNDS = 100_000
