-- One row is what lost some reviewed games. Key: rules, strategy, outcome.
select rules, strategy, outcome, count(*) as games, min(game, $examples) as seeds
from _either.reviews
where list_contains($rule_sets, rules) and list_contains($strategies, strategy)
group by rules, strategy, outcome
order by list_position($outcomes, outcome)
