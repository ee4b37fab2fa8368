"""The families of games, and the tables that span them all.

The views and the notation are the same for every family, so no two families may give one name or
stored code different meanings.
"""

from sim.families.thieves.family import THIEVES

#: By name. The first is the family of a rule set that names none.
FAMILIES = {family.name: family for family in (THIEVES,)}

OPTIONS = {name: option for family in FAMILIES.values() for name, option in family.options.items()}
CAUSES = {name: cause for family in FAMILIES.values() for name, cause in family.causes.items()}
MOVE_KINDS = {k: words for family in FAMILIES.values() for k, words in family.move_kinds.items()}
#: By stored code, the name of each pile in the notation.
PILE_NAMES = {n: name for family in FAMILIES.values() for n, name in family.pile_names.items()}
