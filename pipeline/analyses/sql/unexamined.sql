-- One row is a lost game of the sample that lacks this `$kind` of examination, or whose post-mortem
-- more effort might sharpen. `$conflicts` is 0 unless the search is deep. Key: game.
with sample as (
    select game, row_number() over (order by turn) - 1 as place
    from (
        select game, turn
        from _either.games_of([$rules], [$strategy])
        where not won
        order by turn
        limit $games
    )
),

closed as (
    select game
    from _either.postmortem_files
    where $kind = 'postmortems' and rules = $rules and strategy = $strategy and (
        (budget >= $budget and coalesce(conflicts, 0) >= $conflicts)
        or fatal_kind is not null
        or first_lost_ply = 0
    )
    union all
    select game
    from _either.review_files
    where $kind = 'reviews' and rules = $rules and strategy = $strategy
)

select place, game, seed, position, line
from _either.games_of([$rules], [$strategy])
join sample using (game)
anti join closed using (game)
order by turn
