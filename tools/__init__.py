"""What a person touches: the command line, sheets and reports, and the workbench."""

VERSION = "0.3.0"
