-- One row is a lost game of the sample that lacks a post-mortem, or whose post-mortem a larger
-- budget might sharpen. Key: seed.
with sample as (
    select seed
    from games
    where rules = $rules and strategy = $strategy and not won
    order by seed
    limit $games
),

closed as (
    select seed
    from postmortems
    where rules = $rules and strategy = $strategy
        and (budget >= $budget or fatal_kind is not null or outcome = 'dealt-lost')
)

select seed, line
from _store.games
semi join sample using (seed)
anti join closed using (seed)
where rules = $rules and strategy = $strategy
order by seed
