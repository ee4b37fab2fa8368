"""Any logged game, on a card table."""

from dashboard._address import asked, sides_or_stop
from dashboard._replay.finding import chosen_game
from dashboard._text import explain
from pipeline import StoreError
from sim import InputError

sides = sides_or_stop()
try:
    choice = chosen_game(sides)

    # These wait for Numba, which a wrong link need not.
    from dashboard._replay.playing import play_on
    from dashboard._replay.watching import watch

    (play_on if asked("play") else watch)(choice)
except (InputError, StoreError) as error:
    explain("That game cannot be shown. Choose another above, or:", str(error))
