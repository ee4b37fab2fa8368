from .options import OPTIONS as OPTIONS
from .rule_sets import Rules as Rules, aliases as aliases, presets as presets
