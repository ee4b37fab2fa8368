-- One row is a game that meets some conditions, with what its post-mortem found if it has one.
-- Key: rules, strategy, seed.
with examined as (
    select * exclude (run) from postmortems where {pairing}
)
select rules, strategy, seed, won, moves, home, cause, fatal_move is not null as has_fatal_move
from (from games where {pairing})
left join examined using (rules, strategy, seed)
where {conditions}
