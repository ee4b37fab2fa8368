"""Training the networks that `planner` and `expert` use, on games that they play themselves."""
