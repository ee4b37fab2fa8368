-- One row counts the examined games that drew at least `cards` cards after they were already lost.
-- `surely` counts those where that is proved, and `possibly` those where it is not disproved.
-- Key: rules, strategy, cards.
with examined as (
    select *, first_lost_ply is not null as proved_lost
    from _either.postmortems
    where list_contains($rule_sets, rules) and list_contains($strategies, strategy)
),

steps as (
    select rules, strategy, unnest(range(0, most + 1, $step)) as cards
    from (select rules, strategy, max(most_drawn_after) as most from examined group by all)
)

select
    rules,
    strategy,
    cards,
    count(*) as games,
    count(*) filter (proved_lost and least_drawn_after >= cards) as surely,
    count(*) filter (fatal_kind is distinct from 'stop' and most_drawn_after >= cards) as possibly,
    coalesce(min(game, $examples) filter (proved_lost and least_drawn_after >= cards), []) as seeds
from steps
join examined using (rules, strategy)
group by all
order by cards
