-- One row is the game, if it is stored, with the cards that the foundations wanted at its end.
select
    won, ending, home, cause, key_card, key_depth, face_down, breaks, last_space_stock,
    (
        select coalesce(list(distinct _store.card_name(card) order by _store.card_name(card)), [])
        from (
            select unnest(wanted, recursive := true)
            from _either.games_of([$rules], [$strategy])
            where game = $game
        )
    ) as wanted
from _either.named_games
where rules = $rules and strategy = $strategy and game = $game
