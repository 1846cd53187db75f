"""A form for each sort of house rule: its fields, the lines it writes, and reading those back."""
