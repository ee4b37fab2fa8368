"""The card table: its scripts and styles, and what the server sends it."""
