"""What pages are made of: the address, menus, cached data, figures and text."""
