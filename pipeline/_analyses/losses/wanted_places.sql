-- One row is a place and depth at which wanted cards lay, in the games up to a seed.
-- Key: place, depth.
with cards as (
    select seed, unnest(wanted, recursive := true)
    from _store.games
    where rules = $rules and strategy = $strategy and seed <= $last_seed
),

tallies as (
    select place as code, depth::integer as depth, count(*) as cards, min(seed, 99) as seeds
    from cards
    group by all
)

select
    $rules as rules,
    $strategy as strategy,
    _store.place_name(code) as place,
    depth,
    cards,
    (
        select count(*)
        from games
        where rules = $rules and strategy = $strategy and seed <= $last_seed and not won
    ) as losses,
    list_sort(list_distinct(seeds))[:$examples] as seeds
from tallies
order by code, depth
