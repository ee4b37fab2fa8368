-- One row counts the lost games that last sent a card home, or last had an empty column, with this
-- many cards left in the stock. `stock` is null if they never did. Key: event, stock.
with pairs as (
    select last_home_stock, last_space_stock, count(*) as losses, min(game, $examples) as seeds
    from _either.named_games
    where rules = $rules and strategy = $strategy and not won
    group by all
),

events as (
    select 'card home' as event, last_home_stock as stock, losses, seeds from pairs
    union all
    select 'empty column', last_space_stock, losses, seeds from pairs
)

select
    $rules as rules,
    $strategy as strategy,
    event,
    stock,
    sum(losses)::bigint as losses,
    list_sort(flatten(list(seeds)))[:$examples] as seeds
from events
group by all
order by event, stock desc nulls first
