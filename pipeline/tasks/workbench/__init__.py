"""A designer's tools: the fact sheet of a rule set, and the search for one that meets a goal."""
