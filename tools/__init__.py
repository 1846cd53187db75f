"""What a person touches: the command line, sheets and reports, and the workbench."""
