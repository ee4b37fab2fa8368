"""Analyses: functions from a connection to a Polars frame, each beside its SQL.

`pipeline._presentation.registry` lists the public ones, with their questions, tables and charts.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
