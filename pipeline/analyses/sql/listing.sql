-- One row is a game that meets some conditions, with what its post-mortem found if it has one.
-- Key: rules, strategy, game.
with examined as (
    select * exclude (run) from _either.postmortems where {pairing}
)
select rules, strategy, game, won, moves, home, cause, fatal_move is not null as has_fatal_move
from (from _either.named_games where {pairing})
left join examined using (rules, strategy, game)
where {conditions}
