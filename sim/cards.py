"""The small integers that stand for cards, piles and moves, and the limits that size every buffer.

Stores hold these numbers (see docs/tables.md), so none of them may change.
"""

MAX_DECKS = 3
MAX_RANKS = 13
MAX_COLUMNS = 16
MAX_CELLS = 4
MAX_DRAW = 3
MAX_REDEALS = 1000
SUITS = 4
MAX_CARDS = MAX_DECKS * SUITS * MAX_RANKS
MAX_PLIES = 65_535  # a game is cut off after this many moves, with the ending "limit"
# Each card has at most one move to each column and one home; drawing or redealing is one more.
MAX_LEGAL_MOVES = MAX_CARDS * (MAX_COLUMNS + 1) + 1

# A card is suit * 16 + rank, with the ace as rank 1. So a set of cards is one 64-bit mask, and
# "one rank lower" is a shift.
SUIT_STRIDE = 16
CARD_CODES = SUITS * SUIT_STRIDE
NO_CARD = 0
ACE = 1
UNKNOWN = 15  # stands in for an unseen card: it goes nowhere, and nothing goes on it
RANK_LETTERS = "A23456789TJQK"
SUIT_LETTERS = "CDHS"
SUIT_SYMBOLS = "♣♦♥♠"

# Columns are the piles 0 to 15.
WASTE = 16
STOCK = 17
HOME = 18
FIRST_CELL = 19
KINGS = FIRST_CELL + MAX_CELLS  # the foundations that are built down from the king
#: By code, the name of each pile in the notation.
PILE_NAMES = {column: f"t{column + 1}" for column in range(MAX_COLUMNS)}
PILE_NAMES |= {WASTE: "w", STOCK: "s", HOME: "f", KINGS: "k"}
PILE_NAMES |= {FIRST_CELL + cell: f"c{cell + 1}" for cell in range(MAX_CELLS)}
WAS_EMPTY = 32  # added to a column in the move log's `target`

# A move is 16 bits: card, source and target. Turning the stock names no card, since it is hidden.
SOURCE_SHIFT = 6
TARGET_SHIFT = 11
PILE_MASK = 31
NO_MOVE = 0
UNDO = NO_MOVE  # among a person's actions
DRAW = STOCK << SOURCE_SHIFT | WASTE << TARGET_SHIFT
REDEAL = WASTE << SOURCE_SHIFT | STOCK << TARGET_SHIFT

BUILDS = ("suit", "alternate", "other-suit", "any")
BUILD_SUIT, BUILD_ALTERNATE, BUILD_OTHER_SUIT, BUILD_ANY = range(4)

SPACES = ("any", "king", "none", "refill")
SPACES_ANY, SPACES_KING, SPACES_NONE, SPACES_REFILL = range(4)

UNLIMITED = -1

ENDINGS = ("won", "blocked", "stalled", "limit")
WON, BLOCKED, STALLED, LIMIT = range(4)

VERDICTS = ("unknown", "winnable", "unwinnable")

# Where a card that a foundation wants next can lie when a game ends.
PLACES = ("free", "waste", "stock", "face-down", "under-twin", "under-higher", "under-lower")
FREE, IN_WASTE, IN_STOCK, FACE_DOWN, UNDER_TWIN, UNDER_HIGHER, UNDER_LOWER = range(7)


def pack_move(card: int, source: int, target: int) -> int:
    return card | source << SOURCE_SHIFT | target << TARGET_SHIFT


def unpack_move(move: int) -> tuple[int, int, int]:
    """The card, source and target."""
    return move % CARD_CODES, move >> SOURCE_SHIFT & PILE_MASK, move >> TARGET_SHIFT
