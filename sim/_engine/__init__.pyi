from .apply import apply_move as apply_move, pop as pop, uncover as uncover
from .board import (
    PIECES as PIECES,
    Board as Board,
    Hidden as Hidden,
    build_targets as build_targets,
    card_under as card_under,
    children as children,
    columns_showing as columns_showing,
    empty_columns as empty_columns,
    first_foundation as first_foundation,
    foundation_in_play as foundation_in_play,
    foundation_tops as foundation_tops,
    goes_home as goes_home,
    height as height,
    is_built as is_built,
    is_won as is_won,
    lowest_foundation_top as lowest_foundation_top,
    may_redeal as may_redeal,
    parents as parents,
    piece_showing as piece_showing,
    piece_under as piece_under,
    run_head as run_head,
    space_count as space_count,
    space_fillers as space_fillers,
    space_targets as space_targets,
    top_card as top_card,
    top_piece as top_piece,
)
from .cards import (
    EVERY_SUIT as EVERY_SUIT,
    ONE_SUIT as ONE_SUIT,
    card_of as card_of,
    face as face,
    higher_in_suit as higher_in_suit,
    lower_in_suit as lower_in_suit,
    make_move as make_move,
    rank_of as rank_of,
    source_of as source_of,
    suit_of as suit_of,
    target_of as target_of,
    up_to_rank as up_to_rank,
)
from .carry import (
    cards_moved as cards_moved,
    run_length as run_length,
    single_moves as single_moves,
)
from .facts import NEVER as NEVER
from .legal import is_legal as is_legal, legal_moves as legal_moves, stock_move as stock_move
from .log import Rows as Rows
from .loop import (
    MAX_PLAN as MAX_PLAN,
    NO_DEAL as NO_DEAL,
    Lines as Lines,
    Table as Table,
    Turn as Turn,
    next_planned as next_planned,
    plan as plan,
    play_games as play_games,
)
from .single import (
    apply_to_board as apply_to_board,
    arrange as arrange,
    deal_board as deal_board,
    follow_line as follow_line,
    list_moves as list_moves,
    list_single_moves as list_single_moves,
)
from .tables import (
    blank_hidden as blank_hidden,
    filled as filled,
    new_board as new_board,
    new_dealer as new_dealer,
    new_lines as new_lines,
    new_table as new_table,
)
from .talon import (
    has_seen_cycle as has_seen_cycle,
    place_in_pass as place_in_pass,
    refills as refills,
    talon_size as talon_size,
)
from .taps import tap_to_column as tap_to_column
from .undoing import UNDO as UNDO, Followed as Followed, follow_actions as follow_actions
