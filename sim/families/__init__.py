"""The families of games, and the tables that span them all.

The views are the same for every family, so no two families may give the name of an option or the
code of a cause different meanings.
"""

from sim.families.crescent.family import CRESCENT
from sim.families.spider.family import SPIDER
from sim.families.thieves.family import THIEVES

#: By name. The first is the family of a rule set that names none.
FAMILIES = {family.name: family for family in (THIEVES, SPIDER, CRESCENT)}
_ALL = list(FAMILIES.values())

#: Where families share a name, these have the first one's entry.
OPTIONS = {n: next(f.options[n] for f in _ALL if n in f.options) for g in _ALL for n in g.options}
CAUSES = {n: next(f.causes[n] for f in _ALL if n in f.causes) for g in _ALL for n in g.causes}
