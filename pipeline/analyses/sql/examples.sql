-- One row is a game that fits the filters, of which a null one lets all pass.
select
    rules, strategy, game, won, ending, moves, home, cause, key_card, key_depth,
    last_home_ply, last_space_ply
from _either.named_games
where rules = $rules and strategy = $strategy
    and ($won::boolean is null or won = $won)
    and ($cause::varchar is null or cause = $cause)
    and ($rank::integer is null or key_rank = $rank)
    and ({among})
order by {order}, game
limit $games
