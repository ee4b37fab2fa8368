"""What the commands do. Each is a function that shows its progress and returns what was done."""
