-- One row sets the solver's verdicts against one fair strategy's games, on the deals of both.
-- A deal that any logged game won is winnable, so the fair strategy wins none alone.
select
    count(*) as deals,
    count(*) filter (verdict = 'winnable' and not won) as surely,
    count(*) filter (verdict != 'unwinnable' and not won) as possibly,
    coalesce(min(seed, $examples) filter (verdict = 'winnable' and not won), []) as seeds
from (select seed, verdict from verdicts where rules = $rules and sampled)
join (select seed, won from _store.games_of([$rules], [$strategy])) using (seed)
