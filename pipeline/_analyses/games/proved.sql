-- One row is what the store already proves about one of the strategy's games in `$seeds`. Key: seed.
-- A win of the deal is a stored `line` up to `ply`, or all of it, and then `winning_line`.
with examined as (
    select *
    from postmortems
    where rules = $rules and seed in (select unnest($seeds))
),

played as (
    select strategy, seed, won, line, _store.verdict_name(verdict) as verdict
    from _store.games
    where rules = $rules and seed in (select unnest($seeds))
),

wins as (
    select seed, line, last_winnable_ply as ply, winning_line, strategy = $strategy as own, strategy
    from played
    join examined using (strategy, seed)
    where last_winnable_ply is not null
    union all
    select seed, line, null, [], false, strategy
    from played
    where won
),

best_wins as (
    select *
    from wins
    qualify row_number() over (partition by seed order by own desc, strategy) = 1
),

losses as (
    select seed, min(ply) as lost_ply
    from (
        select seed, 0 as ply from played where verdict = 'unwinnable'
        union all
        select seed, first_lost_ply from examined where first_lost_ply = 0 or strategy = $strategy
    )
    group by seed
)

select seed, lost_ply, line, ply, winning_line, own
from best_wins
full join losses using (seed)
