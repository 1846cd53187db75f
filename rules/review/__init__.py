"""Rules that check, but may not do what is meant."""
