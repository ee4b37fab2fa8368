"""Whether the usual advice is true."""
