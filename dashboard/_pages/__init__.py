"""One file a page, each listed in `app.py`."""
