-- One row is a strategy under a rule set that has played since a run. Key: rules, strategy.
select
    rules,
    strategy,
    count(*) filter (run < $run) as earlier_games,
    count(*) filter (run < $run and won) as earlier_wins,
    count(*) filter (run >= $run) as games,
    count(*) filter (run >= $run and won) as wins
from games
group by all
having max(run) >= $run
order by rules, strategy
