"""From a ruleset to the kinds and tables that it leaves standing, each with its history."""
