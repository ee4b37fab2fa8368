-- One row is a number of cards left in the stock on its first pass, for the won or the lost games
-- up to `$last_turn`. The means are taken just after the draw. Key: won, stock.
with moves as not materialized (
    select game, ply, target, home, stock, waste, spaces
    from _either.moves
    where rules = $rules and strategy = $strategy and turn <= $last_turn
),

redeals as (
    select game, min(ply) as first_redeal from moves where target = $stock_pile group by all
),

results as (
    select game, won, first_redeal
    from _either.games
    left join redeals using (game)
    where rules = $rules and strategy = $strategy and turn <= $last_turn
)

select
    $rules as rules,
    $strategy as strategy,
    won,
    stock::integer as stock,
    count(*) as games,
    avg(columns('^(waste|spaces|home)$')),
    stddev_samp(columns('^(waste|spaces|home)$')) as '\1_deviation',
    min(game, $examples) as seeds
from moves
join results using (game)
where target = $waste_pile and coalesce(ply < first_redeal, true)
group by all
order by won desc, stock desc
