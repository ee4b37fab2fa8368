"""Everything that a user's program can depend on by name. Run it to print that as JSON."""

import inspect
import json

from typer.main import get_command

import pipeline
import sim
from pipeline._cli import app


def describe():
    """By name, the parameters of what is callable, the flags of a command or a view's columns."""
    columns = """select table_name, list(column_name || ' ' || data_type order by column_index)
        from duckdb_columns() where schema_name = 'main' and not internal group by all"""
    views = pipeline.connect("no such store").sql(columns).fetchall()
    return {
        "python": dict(pair for package in (sim, pipeline) for pair in python_names(package)),
        "commands": dict(commands(get_command(app), "thieves")),
        "views": dict(sorted(views)),
    }


def python_names(package):
    for name in package.__all__:
        value = getattr(package, name)
        yield f"{package.__name__}.{name}", parameters(value)
        members = {*vars(value), *value.__annotations__} if inspect.isclass(value) else ()
        for member in sorted(member for member in members if not member.startswith("_")):
            yield f"{package.__name__}.{name}.{member}", parameters(getattr(value, member, None))


def parameters(value):
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return []
    given = inspect.signature(value).parameters.values()
    return [str(p.replace(annotation=p.empty)) for p in given if not p.name.startswith("_")]


def commands(command, words):
    yield words, sorted(flag for p in command.params for flag in (*p.opts, *p.secondary_opts))
    for name, child in getattr(command, "commands", {}).items():
        if not child.hidden:
            yield from commands(child, f"{words} {name}")


if __name__ == "__main__":
    print(json.dumps(describe(), indent=1))
