-- One row is a deal that the solver played, or that a post-mortem decided. Key: rules, seed.
-- Post-mortems look only at lost games, so only the `sampled` deals are a fair sample.
with played as (
    select rules, seed, _store.verdict_name(verdict) as verdict, positions, true as sampled
    from _store.games_for_verdicts()
    where strategy like 'solver%' and verdict is not null
),

examined as (
    select
        rules,
        seed,
        if(first_lost_ply = 0, 'unwinnable', 'winnable') as verdict,
        positions,
        false as sampled
    from _store.postmortems
    where first_lost_ply = 0 or last_winnable_ply is not null
),

deals as (
    select
        rules,
        seed,
        bool_or(verdict = 'winnable') as proved_won,
        bool_or(verdict = 'unwinnable') as proved_lost,
        coalesce(
            min(positions) filter (tries.sampled and verdict != 'unknown'),
            max(positions) filter (tries.sampled),
            min(positions)
        ) as positions,
        bool_or(tries.sampled) as sampled
    from (from played union all from examined) as tries
    group by rules, seed
),

wins as (
    select distinct rules, seed, true as won
    from _store.games_for_verdicts()
    semi join deals using (rules, seed)
    where won
)

select
    rules,
    seed,
    case
        when won or proved_won then 'winnable'
        when proved_lost then 'unwinnable'
        else 'unknown'
    end as verdict,
    positions,
    sampled
from deals
left join wins using (rules, seed)
