"""What has run, and what the store holds."""
