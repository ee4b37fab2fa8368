-- One row is the game's post-mortem, if it has one.
select
    last_winnable_ply, first_lost_ply, fatal_move, fatal_kind, saving_move, conflicts,
    coalesce(winning_line, []) as winning_line
from _either.postmortems
where rules = $rules and strategy = $strategy and game = $game
