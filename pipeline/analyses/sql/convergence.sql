-- One row has a pairing's running totals at one point. There is a point at the end of each run, and
-- one each time that its range of seeds has grown by about half. Key: games.
with start as (
    select min(first_seed) as first_seed from shards where rules = $rules and strategy = $strategy
),

batches as (
    select
        run,
        floor(2 * log2(greatest(seed - first_seed, 16)))::integer as stage,
        count(*) as games,
        count(*) filter (won) as wins,
        coalesce(min(seed, $examples) filter (won), []) as seeds
    from games
    cross join start
    where rules = $rules and strategy = $strategy
    group by all
)

select
    $rules as rules,
    $strategy as strategy,
    run,
    (sum(games) over so_far)::bigint as games,
    (sum(wins) over so_far)::bigint as wins,
    seeds
from batches
window so_far as (order by run, stage)
order by games
