-- One row is a deal with this verdict, and the game that best shows it. Key: seed.
-- For a winnable deal that is a win, or else a loss whose post-mortem has a winning line.
with deals as (
    select seed from verdicts where rules = $rules and sampled and verdict = $verdict
),

played as (
    select strategy, game::varchar as game, seed, won, moves, home
    from _store.named_games
    where rules = $rules and seed in (from deals)
    union all
    select strategy, game, seed, won, moves, home
    from _imports.named_games
    where rules = $rules and seed in (from deals)
),

saved as (
    select strategy, game::varchar as game, true as has_winning_line
    from _store.postmortems
    where rules = $rules and last_winnable_ply is not null
)

select
    $rules as rules,
    played.*,
    not won and coalesce(has_winning_line, false) as has_winning_line,
    false as has_fatal_move
from played
left join saved using (strategy, game)
qualify row_number() over (
    partition by seed
    order by won desc, saved.has_winning_line nulls last, strategy not like 'solver%', strategy, game
) = 1
order by seed
