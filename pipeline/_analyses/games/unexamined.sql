-- One row is a lost game of the sample that lacks a post-mortem, or whose post-mortem more effort
-- might sharpen. `$conflicts` is 0 unless the search is deep. Key: seed.
with sample as (
    select seed
    from games
    where rules = $rules and strategy = $strategy and not won
    order by seed
    limit $games
),

closed as (
    select seed
    from _store.postmortems
    where rules = $rules and strategy = $strategy and (
        (budget >= $budget and coalesce(conflicts, 0) >= $conflicts)
        or fatal_kind is not null
        or first_lost_ply = 0
    )
)

select seed, line
from _store.games
semi join sample using (seed)
anti join closed using (seed)
where rules = $rules and strategy = $strategy
order by seed
