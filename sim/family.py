"""What a family of games supplies. Code outside `sim.families` knows a game only through this.

A `Family` is a plain declaration, which loads in an instant. Its engine, formats, solver and
players are loaded when they are first used.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from sim.parsing.specs import format_value
from sim.parsing.values import match_name, read_flag, read_number

if TYPE_CHECKING:
    from collections import Counter

    from sim.compile.record import Array
    from sim.log import GameLog, Lines, RecordedGame
    from sim.moves import Move
    from sim.position import Position
    from sim.rules import Rules
    from sim.solving.limits import Progress, SearchLimits, SearchResult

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
    #: A sentence for each value that needs its own. The key None has one for all the others.
    sentences: Mapping[Any, str]
    is_mixed: bool = False  # whether its values are of several types, so that SQL has it as text

    def describe(self, value: Any) -> str:
        """What this value of the option means for a player."""
        return (self.sentences.get(value) or self.sentences[None]).format(format_value(value))


def number_option(default: int, low: int, high: int, meaning: str, one: str, many: str) -> Option:
    read = partial(read_number, low=low, high=high)
    return Option(default, read, f"{low}-{high}", meaning, {1: one, None: many})


def choice_option(words: Sequence[str], meaning: str, *sentences: str) -> Option:
    def read(value: object, name: str) -> str:
        return match_name(value, words, f"{name} value")

    return Option(
        words[0], read, ", ".join(words), meaning, dict(zip(words, sentences, strict=True))
    )


def flag_option(default: bool, meaning: str, if_true: str, if_false: str) -> Option:
    return Option(default, read_flag, "true, false", meaning, {True: if_true, False: if_false})


class Cause(NamedTuple):
    code: int  # stored in the files, so it never changes; a new cause takes the next free number
    title: str
    phrase: str  # completes "The key card ...", with `{cards}` for the cards that lie on it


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


class Layout(Protocol):
    """Where every card lies, as a value that can be compared and hashed."""

    def to_dict(self) -> dict[str, Any]: ...

    def card_counts(self) -> "Counter[int]": ...


class Engine(NamedTuple):
    """The rules of play. Moves are codes, and no function changes the board that it is given."""

    deal: Callable[["Rules", int], tuple[Board, Hidden]]
    to_board: Callable[["Rules", Any], tuple[Board, Hidden]]
    to_layout: Callable[[Board, Hidden], Layout]
    copy: Callable[[Board], Board]
    legal_moves: Callable[[Board], list[int]]
    #: The moves of a whole run that are not legal, but that `follow` can make card by card.
    carries: Callable[[Board], list[int]]
    after_move: Callable[[Board, Hidden, int], Board]  # which must be legal
    #: The board after a line's moves up to the first illegal one, and how many those are.
    after_line: Callable[[Board, Hidden, Sequence[int]], tuple[Board, int]]
    #: The games that people's moves and undos make, each up to its first illegal one.
    follow: Callable[["Rules", Sequence["GameLog"]], list["RecordedGame"]]
    #: One legal move for each card that has any, and the turn of the stock.
    tapped_moves: Callable[["Position"], list["Move"]]
    blank_hidden: Callable[[], Hidden]  # in which every card is UNKNOWN
    #: From the boards before and after a move, whether it turned up a card of `blank_hidden`.
    shows_unknown: Callable[[Board, int, Board], bool]
    in_sight: Callable[[Board], bytes]  # some of the cards that can be played
    out_of_reach: Callable[[Board], int]  # a count of cards, which falls as a game gets on
    #: What a player's kernel plays on. It is a named tuple that has a `board` and a `hidden`.
    new_table: Callable[["Rules"], Any]
    log_lines: Callable[[Sequence["Position"], Sequence["Array"], Any, "Lines"], None]


class Formats(NamedTuple):
    """Positions as text and files. Each reader gives a dict, for `read_layout` to check."""

    read_layout: Callable[["Rules", Any], Layout]
    read_text: Callable[["Rules", str, Notes], Any]
    read_json: Callable[["Rules", Any, Notes], Any]
    read_pack: Callable[["Rules", object], Any]
    pysol_deal: Callable[["Rules", object], Any]
    full_pack: Callable[["Rules"], "Counter[int]"]
    to_text: Callable[["Rules", Any], str]
    to_card_rows: Callable[[Any], Iterable[list[Any]]]
    to_solvitaire: Callable[["Rules", Any], dict[str, Any]]
    lost_in_solvitaire: Callable[["Rules", Any], str | None]
    why_illegal: Callable[["Rules", Any, "Move"], str]
    why_no_move: Callable[["Rules", Any, str, str], str]  # for a card and its pile


class Solver(NamedTuple):
    decide: Callable[["Position", "SearchLimits", "Progress | None"], "SearchResult"]
    #: The same, with clauses for any loss. It raises `InputError` unless `uses_clauses`.
    prove_in_clauses: Callable[["Position", "SearchLimits", "Progress | None"], "SearchResult"]
    uses_clauses: Callable[["Position"], bool]
    steps_to_moves: Callable[["Position", list[int]], list[int]]
    shortened: Callable[["Position", Iterable["Move"]], list["Move"]]  # a winning line
    compile: Callable[[bool], None]  # with or without the deep methods


@dataclass(frozen=True, eq=False)
class Family:
    name: str  # of its folder in `sim/families`, which also holds its `presets.toml`
    options: Mapping[str, Option]
    #: Checks the options together. It returns them with what follows from them, such as `cards`.
    settle: Callable[[dict[str, Any]], dict[str, Any]]
    #: By option, the values near a rule set's own that are worth trying.
    nearby_values: Callable[["Rules"], Mapping[str, Iterable[Any]]]
    #: A label starts from one of these presets, unless another saves two overrides or more.
    best_known: tuple[str, ...]
    pile_names: Mapping[int, str]  # by stored code
    #: The piles of a position's dict, in the order in which text lists them.
    piles: Callable[["Rules", Mapping[str, Any]], list[Pile]]
    move_kinds: Mapping[str, str]  # each with the words for what the player is doing
    move_kind: Callable[[int, int, bool], str]  # from the piles, and whether the target was empty
    causes: Mapping[str, Cause]

    @cached_property
    def engine(self) -> Engine:
        return self._load("positions:ENGINE")

    @cached_property
    def formats(self) -> Formats:
        return self._load("formats.reading:FORMATS")

    @cached_property
    def solver(self) -> Solver:
        return self._load("solver.deciding:SOLVER")

    def player(self, strategy: str) -> Any:
        """The module of a compiled strategy."""
        return self._load(f"players.{strategy}:")

    def _load(self, name: str) -> Any:
        return resolve_name(f"sim.families.{self.name}.{name}")
