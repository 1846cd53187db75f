"""Everything that can be done to a campaign's files, as the command line and the workbench ask."""
