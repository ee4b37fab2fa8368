"""One file a page, each listed in `app.py`.

If this folder were called `pages`, Streamlit would run its files without `app.py`.
"""
