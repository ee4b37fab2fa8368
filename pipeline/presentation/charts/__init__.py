"""Charts, each defined once as a Vega-Lite specification, for the dashboard, reports and Python.

They are plain dicts, because building a page of them through Altair would take a second.
"""
