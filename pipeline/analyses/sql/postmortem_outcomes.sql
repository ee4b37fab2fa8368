-- One row is an outcome of post-mortems. Key: rules, strategy, outcome.
select
    rules,
    strategy,
    outcome,
    count(*) as games,
    count(fatal_kind) as pinned,
    median(least_drawn_after)::double as least_drawn_after,
    median(most_drawn_after)::double as most_drawn_after,
    min(game, $examples) as seeds
from _either.postmortems
where list_contains($rule_sets, rules) and list_contains($strategies, strategy)
group by all
order by outcome
