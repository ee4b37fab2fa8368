-- One row is a view, with its columns in order. Key: view.
select table_name as view, list(column_name || ' ' || lower(data_type) order by column_index) as columns
from duckdb_columns()
where schema_name = 'main' and not internal
group by all
order by view
