from .card_rows import CARD_COLUMNS as CARD_COLUMNS, to_card_rows as to_card_rows
from .illegal_moves import why_illegal as why_illegal, why_no_move as why_no_move
from .layout import (
    Cards as Cards,
    Layout as Layout,
    foundation_cards as foundation_cards,
    full_pack as full_pack,
    read_layout as read_layout,
)
from .pysol import pysol_deal as pysol_deal
from .reading import (
    read_any_format as read_any_format,
    read_json_position as read_json_position,
    read_pack as read_pack,
    read_rules as read_rules,
    rules_named_in as rules_named_in,
    without_repeats as without_repeats,
)
from .records import to_board as to_board, to_layout as to_layout
from .solvitaire import lost_in_solvitaire as lost_in_solvitaire, to_solvitaire as to_solvitaire
from .svg import to_svg as to_svg
from .terminal import draw_board as draw_board
from .text import to_plain_text as to_plain_text
