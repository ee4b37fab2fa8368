"""What compiled code is built from. Nothing here knows about cards."""
