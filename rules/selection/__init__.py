"""From a list of names to a ruleset, with what each amendment needs and excludes."""
