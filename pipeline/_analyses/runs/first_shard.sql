-- One row is a few games that the run played, if it played any.
select rules, strategy, list(seed order by seed) as seeds
from (select rules, strategy, seed from games where run = $run limit $examples)
group by all
limit 1
