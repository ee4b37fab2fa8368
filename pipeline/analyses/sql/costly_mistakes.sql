-- One row is a kind of mistake in reviewed games. Key: rules, strategy, kind, aim.
with reviewed as (
    select rules, strategy, game, mistakes, count(*) over (partition by rules, strategy) as reviews
    from _either.reviews
    where list_contains($rule_sets, rules) and list_contains($strategies, strategy)
),

by_game as (
    select rules, strategy, reviews, game, found.kind, found.aim, count(*) as mistakes, sum(found.cost) as cost
    from (select * exclude (mistakes), unnest(mistakes) as found from reviewed)
    group by all
)

select
    rules,
    strategy,
    kind,
    aim,
    reviews,
    sum(mistakes)::bigint as mistakes,
    sum(cost) / sum(mistakes) as mean_cost,
    sum(cost) / reviews as cost,
    -- A game without this kind of mistake has a cost of 0.
    sqrt(greatest(sum(cost * cost) - sum(cost) ** 2 / reviews, 0) / nullif(reviews - 1, 0)) as deviation,
    max_by(game, cost, $examples) as seeds
from by_game
group by rules, strategy, kind, aim, reviews
order by cost desc, kind, aim
