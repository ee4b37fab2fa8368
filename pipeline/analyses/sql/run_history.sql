-- One row is a run. Key: run.
with timed as (
    select
        *,
        make_timestamp(epoch_us(started_at)) as started,
        nullif(epoch(if(status = 'running', now(), finished_at)) - epoch(started_at), 0) as seconds
    from runs
)

select
    run, study, status, started, seconds, games_planned, games_played, postmortems, moves, bytes,
    games_played / seconds as games_per_second,
    moves / seconds as moves_per_second,
    (sum(bytes) over (order by run))::bigint as bytes_so_far,
    workers,
    version,
    error
from timed
order by run desc
