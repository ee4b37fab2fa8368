-- One row is a value of one column of an import's post-mortems. Key: name, rules, that column.
select name, rules, {column} as {heading}, count(*) as games, min(id, $examples) as ids
from imported_postmortems
where name = coalesce($name, name) and {column} is not null
group by all
order by name, rules, games desc, {heading}
