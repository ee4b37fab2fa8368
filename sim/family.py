"""What a family of games supplies. Code outside `sim.families` knows a game only through this.

A `Family` is a plain declaration, which loads in an instant. Its engine, solver and players
are loaded when they are first used.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from sim.cards import MAX_CARDS, MAX_COLUMNS
from sim.causes import Cause
from sim.parsing.specs import format_value
from sim.parsing.values import match_name, read_flag, read_number

if TYPE_CHECKING:
    from sim.engine.positions import Engine
    from sim.moves import Move
    from sim.position import Position
    from sim.rules import Rules
    from sim.search.network import NetworkKind
    from sim.solving.limits import Progress, SearchLimits, SearchResult

ALL = "all"
#: A family's record of the cards that the player has seen. Its field `home` counts those at home.
Board = Any
#: Its record of the other cards, which a fair strategy is never given.
Hidden = Any
#: What a reader assumed that its user might not expect, in sentences.
Notes = list[str]


class Option(NamedTuple):
    default: Any
    read: Callable[[Any, str], Any]
    values: str
    meaning: str
    #: A sentence for each value that needs its own. The key `tuple` has one for any list of
    #: numbers, and None has one for all the other values.
    sentences: Mapping[Any, str]
    is_mixed: bool = False  # whether its values are of several types, so that SQL has it as text

    def describe(self, value: Any) -> str:
        """What this value of the option means for a player."""
        if isinstance(value, tuple):
            listed = f"{', '.join(map(str, value[:-1]))} and {value[-1]}"
            return self.sentences[tuple].format(listed)
        return (self.sentences.get(value) or self.sentences[None]).format(format_value(value))

    @property
    def title(self) -> str:
        return self.meaning.capitalize()


def number_option(default: int, low: int, high: int, meaning: str, one: str, many: str) -> Option:
    read = partial(read_number, low=low, high=high)
    return Option(default, read, f"{low}-{high}", meaning, {1: one, None: many})


def choice_option(words: Sequence[str], meaning: str, *sentences: str) -> Option:
    def read(value: object, name: str) -> str:
        return match_name(value, words, f"{name} value")

    return Option(
        words[0], read, ", ".join(words), meaning, dict(zip(words, sentences, strict=True))
    )


def read_card_count(value: object, name: str) -> int | str:
    is_all = str(value).strip().lower() == ALL
    return ALL if is_all else read_number(value, name, 0, MAX_CARDS, f", or {ALL}")


def face_down_option(default: int | str) -> Option:
    """For a game whose columns have a fixed depth."""

    sentences = {
        0: "All cards in the columns are face up.",
        1: "The bottom card of each column is face down.",
        ALL: "Only the top card of each column is dealt face up.",
        None: "The columns have up to {} cards face down each.",
    }
    meaning = "cards of a column that are dealt face down"
    return Option(default, read_card_count, f"a number, or {ALL}", meaning, sentences, True)


def settle_face_down(face_down: Any, depths: Sequence[int]) -> dict[str, Any]:
    """The value of that option, written in one way, with the columns that it makes."""
    most = MAX_CARDS if face_down == ALL else face_down
    return {
        "face_down": ALL if most >= max(depths) - 1 else most,
        "column_depths": tuple(depths),
        "column_face_down": tuple(min(most, depth - 1) for depth in depths),
    }


def flag_option(default: bool, meaning: str, if_true: str, if_false: str) -> Option:
    return Option(default, read_flag, "true, false", meaning, {True: if_true, False: if_false})


TAKE_BACK = flag_option(
    True,
    "a foundation's top card may go to a column",
    "Cards can be taken back from the foundations.",
    "Cards cannot be taken back from the foundations.",
)


class Pile(NamedTuple):
    """A pile on the table, with what is needed to draw it."""

    name: str  # which no other pile has
    in_moves: str  # its name in the notation, which all the foundations share
    title: str  # of the piles that are counted together, such as "Home"
    cards: Sequence[str]  # from the bottom up
    #: In a squared pile only the top card shows, and in a face-down one none does.
    lies: Literal["squared", "face-down", "across", "down"]
    row: int  # from the top of the table
    side: Literal["left", "middle", "right"]
    face_down: int = 0  # how many cards at its bottom
    takes_cards: bool = True  # whether a player may put a card there
    sign: str = ""  # shown where it is empty
    note: str = ""  # follows the count of its cards in text
    count_shown: int = 0  # in place of that count, for a place that never holds a card


class Solver(NamedTuple):
    decide: Callable[["Position", "SearchLimits", "Progress | None"], "SearchResult"]
    #: The same, with clauses for any loss. It raises `InputError` unless `uses_clauses`.
    prove_in_clauses: Callable[["Position", "SearchLimits", "Progress | None"], "SearchResult"]
    uses_clauses: Callable[["Position"], bool]
    steps_to_moves: Callable[["Position", list[int]], list[int]]
    shortened: Callable[["Position", Iterable["Move"]], list["Move"]]  # a winning line
    compile: Callable[["Rules", bool], None]  # with or without the deep methods


@dataclass(frozen=True, eq=False)
class Family:
    name: str  # of its folder in `sim/families`, which also holds its `presets.toml`
    options: Mapping[str, Option]
    #: Checks the options together. It returns them with the attributes that `Rules` declares.
    settle: Callable[[dict[str, Any]], dict[str, Any]]
    #: By option, the values near a rule set's own that are worth trying.
    nearby_values: Callable[["Rules"], Mapping[str, Iterable[Any]]]
    #: A label starts from one of these presets, unless another saves two overrides or more. The
    #: first has every option at its default.
    best_known: tuple[str, ...]
    summary: str  # a sentence on the rules of that first game
    #: A rule set's whole rules, in sentences. `{name}` stands for the sentence of that option.
    in_words: Callable[["Rules"], str]
    #: The piles of a position's dict, in the order in which text lists them.
    piles: Callable[["Rules", Mapping[str, Any]], list[Pile]]
    causes: Mapping[str, Cause]
    #: The column that gets each card when PySolFC deals.
    pysol_order: Callable[["Rules"], list[int]]
    #: Raises `InputError` unless these can be the top cards of one kind of its foundations.
    check_foundations: Callable[[list[str]], None] = lambda tops: None
    #: The parameters of strategies that do not apply to it, each with the reason.
    lacks: Mapping[str, str] = field(default_factory=dict)
    search_slowdown: int = 1  # about how many times longer its players search than in Forty Thieves
    # Where its compiled parts are, within its folder.
    engine_at: str = "engine:ENGINE"
    solver_at: str = "tactics:GUIDE.solver"
    player_at: str = "tactics:GUIDE.{}"
    network_at: str = "tactics:GUIDE.network_kind"

    @cached_property
    def engine(self) -> "Engine":
        return self._load(self.engine_at)

    @cached_property
    def solver(self) -> Solver:
        return self._load(self.solver_at)

    def player(self, strategy: str) -> Any:
        """A compiled strategy, which has `new_player` and `play`."""
        return self._load(self.player_at.format(strategy))

    def network(self, rules: "Rules") -> "NetworkKind":
        return self._load(self.network_at)(rules)

    def why_illegal(self, position: "Position", move: "Move") -> str:
        return self._load("illegal_moves:why_illegal")(position.rules, position._layout, move)

    def why_no_move(self, position: "Position", card: str, pile: str) -> str:
        """For a card in this pile that has no legal move at all."""
        return self._load("illegal_moves:why_no_move")(position.rules, position._layout, card, pile)

    def _load(self, name: str) -> Any:
        return resolve_name(f"sim.families.{self.name}.{name}")


def column_piles(position: Mapping[str, Any], row: int, in_a_row: int = MAX_COLUMNS) -> list[Pile]:
    columns = enumerate(zip(position["tableau"], position["face_down"], strict=True))
    return [
        Pile(f"t{n + 1}", f"t{n + 1}", "", cards, "down", row + n // in_a_row, "middle", down)
        for n, (cards, down) in columns
    ]


def stock_pile(position: Mapping[str, Any]) -> Pile:
    cards = position.get("stock", [])[::-1]
    return Pile("s", "s", "Stock", cards, "face-down", 0, "left", len(cards), takes_cards=False)


def top_cards_last(rules: "Rules") -> list[int]:
    """An order of dealing: the covered cards row by row, and then the top card of each column."""
    depths = rules.column_depths
    rows = [*range(1, max(depths)), 0]
    return [column for row in rows for column, depth in enumerate(depths) if row < depth]


#: The parameters of strategies that only Forty Thieves and its relatives have.
OF_THIEVES_ALONE = dict.fromkeys(
    (
        "free_twins",
        "move_first",
        "hold_space",
        "leave_long",
        "low_home",
        "hold_middle",
        "borrow_back",
        "feed_one",
    ),
    "that tip is advice for Forty Thieves",
) | {
    "weights": "its players judge by a network alone, and have no weights to tune",
    "samples": "its expert searches further than its planner, and makes no guesses",
}
