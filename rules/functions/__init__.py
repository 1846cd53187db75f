"""The functions of the formula language. Each is one record, in the module for its topic."""
