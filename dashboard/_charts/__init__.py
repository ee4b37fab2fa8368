"""Charts as Vega-Lite specifications. Built through Altair, a page of them would take a second."""
