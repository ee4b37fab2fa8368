-- One row is a place and depth at which wanted cards lay, in the games of a sample.
-- Key: place, depth.
with cards as (
    select game, unnest(wanted, recursive := true)
    from _either.games
    where rules = $rules and strategy = $strategy and turn <= $last_turn
),

tallies as (
    select place as code, depth::integer as depth, count(*) as cards, min(game, 99) as seeds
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
        from _either.games
        where rules = $rules and strategy = $strategy and turn <= $last_turn and not won
            and wanted is not null  -- it is null for games that version 0.2.0 imported
    ) as losses,
    list_sort(list_distinct(seeds))[:$examples] as seeds
from tallies
order by code, depth
