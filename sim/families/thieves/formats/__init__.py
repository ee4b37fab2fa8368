"""This family's positions as dicts, text and other programs' files."""
