-- One row is the game, if it is stored, with the cards that the foundations wanted at its end.
select
    won, ending, home, cause, key_card, key_depth,
    (
        select coalesce(list(distinct card order by card), [])
        from wanted_cards
        where rules = $rules and strategy = $strategy and seed = $seed
    ) as wanted
from games
where rules = $rules and strategy = $strategy and seed = $seed
