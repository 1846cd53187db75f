"""What is remembered in a process, and between runs. It is only ever a speed-up."""
