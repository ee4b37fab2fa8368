-- One row is a deal that the solver tried. Key: rules, seed.
with tries as (
    select rules, seed, _store.verdict_name(verdict) as verdict, positions
    from _store.games
    where strategy like 'solver%' and verdict is not null
),

deals as (
    select
        rules,
        seed,
        bool_or(verdict = 'unwinnable') as proved_lost,
        coalesce(min(positions) filter (verdict != 'unknown'), max(positions)) as positions
    from tries
    group by all
),

wins as (
    select distinct rules, seed, true as won
    from _store.games
    semi join deals using (rules, seed)
    where won
)

select
    rules,
    seed,
    case when won then 'winnable' when proved_lost then 'unwinnable' else 'unknown' end as verdict,
    positions
from deals
left join wins using (rules, seed)
