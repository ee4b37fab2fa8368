-- The one row has the last seed of a pairing's first `$games` games, and its total number of games.
-- With `$with_moves`, only games that have move rows count towards the sample, and the seed is
-- approximate.
with sized as (
    select first_seed, games, if($with_moves, kept_games, games) as usable
    from shards
    where rules = $rules and strategy = $strategy
),

counted as (
    select *, $games - (sum(usable) over (order by first_seed) - usable) as lacking from sized
)

select
    coalesce(
        max(first_seed + (least(games, lacking * games // nullif(usable, 0)) - 1)) filter (lacking > 0 and usable > 0),
        -1
    )::bigint as last_turn,
    coalesce(sum(games), 0)::bigint as games
from counted
