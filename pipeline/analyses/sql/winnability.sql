-- One row is a rule set, over the deals in `{verdicts}` that the solver played.
select
    rules,
    count(*) as deals,
    count(*) filter (verdict = 'winnable') as winnable,
    count(*) filter (verdict = 'unwinnable') as unwinnable,
    count(*) filter (verdict = 'unknown') as unknown
from {verdicts}
where sampled
group by all
order by deals desc, rules
