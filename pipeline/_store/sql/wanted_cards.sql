-- One row is a card that a foundation would have taken next when a game was lost.
-- Each copy of a card has its own row, and two copies may have the same place and depth, so there
-- is no key.
with cards as (
    select rules, strategy, seed, unnest(wanted, recursive := true)
    from _store.games
)

select
    rules,
    strategy,
    seed,
    _store.card_name(card) as card,
    (cards.card % 16)::integer as rank,
    _store.place_name(place) as place,
    depth::integer as depth
from cards
