"""The files of post-mortems. Each is written whole and moved into place, and never changed."""

from pathlib import Path

from pipeline._store.folder import Folder


def postmortem_files(folder: Folder, rules_key: str = "*", strategy_key: str = "*") -> list[Path]:
    pattern = f"postmortems/rules_key={rules_key}/strategy_key={strategy_key}/[0-9]*.parquet"
    return list(folder.root.glob(pattern))


def postmortem_path(folder: Folder, keys: tuple[str, str], first_seed: int, run: int) -> Path:
    return folder.root.joinpath(
        f"postmortems/rules_key={keys[0]}/strategy_key={keys[1]}/{first_seed:019}-run{run}.parquet"
    )
