import pytest
from typer.main import get_command

from pipeline.cli.app import app
from tests.commands import thieves

VALUES = {"--rules": ("forty-thieves", "robie"), "--strategy": ("tips", "greedy")}


def single_filters(command, words=()):
    for name in command.list_commands(None) if hasattr(command, "commands") else ():
        yield from single_filters(command.get_command(None, name), (*words, name))
    for option in command.params:
        if option.opts[0] in VALUES and not option.multiple:
            yield words, option.opts[0]


def test_no_command_answers_for_only_the_last_of_a_repeated_filter():
    filters = list(single_filters(get_command(app)))
    assert (("analyse", "win-rates"), "--rules") in filters
    for words, flag in filters:
        error = thieves(*words, *(f"{flag}={value}" for value in VALUES[flag]), code=2).err
        assert f"{flag} is given more than once, but thieves {' '.join(words)} takes" in error


@pytest.mark.parametrize("flags", ["--won --lost", "--cause under-king --cause face-down"])
def test_nor_do_the_filters_of_example_games(flags):
    assert "more than once" in thieves("analyse", "example-games", *flags.split(), code=2).err
