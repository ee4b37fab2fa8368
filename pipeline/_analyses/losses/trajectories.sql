-- One row is a number of cards left in the stock on its first pass, for the won or the lost games
-- up to `$last_seed`. The means are taken just after the draw. Key: won, stock.
with moves as not materialized (
    select seed, ply, target, home, stock, waste, spaces
    from _store.moves
    where rules = $rules and strategy = $strategy and seed <= $last_seed
),

redeals as (
    select seed, min(ply) as first_redeal from moves where target = $stock_pile group by all
),

results as (
    select seed, won, first_redeal
    from games
    left join redeals using (seed)
    where rules = $rules and strategy = $strategy and seed <= $last_seed
)

select
    $rules as rules,
    $strategy as strategy,
    won,
    stock::integer as stock,
    count(*) as games,
    avg(columns('^(waste|spaces|home)$')),
    stddev_samp(columns('^(waste|spaces|home)$')) as '\1_deviation',
    min(seed, $examples) as seeds
from moves
join results using (seed)
where target = $waste_pile and coalesce(ply < first_redeal, true)
group by all
order by won desc, stock desc
