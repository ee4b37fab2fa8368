"""The store: Parquet files that one writer at a time adds to, and the SQL views over them.

data/README.md shows the layout, and docs/tables.md the format.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
