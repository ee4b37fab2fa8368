-- One row: the last seed of a side's first `$games` games, and how many games it has in all.
with counted as (
    select first_seed, games, sum(games) over (order by first_seed) - games as earlier
    from shards
    where rules = $rules and strategy = $strategy
)

select
    coalesce(max(first_seed + (least(games, $games - earlier) - 1)) filter (earlier < $games), -1)::bigint,
    coalesce(sum(games), 0)::bigint
from counted
