from .choice import has_played as has_played
from .menus import chosen_game as chosen_game
from .other_games import (
    can_play_here as can_play_here,
    game_of_own_deal as game_of_own_deal,
    imported_game as imported_game,
    unlogged_game as unlogged_game,
)
from .own_deal import own_deal_form as own_deal_form
from .playing import play_on as play_on
from .watching import stored_game_of as stored_game_of, watch as watch, watch_other as watch_other
