"""Speed, measured as a ratio beside a peer in the same run."""
