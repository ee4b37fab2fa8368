"""Any logged game, on a card table."""

from dashboard._replay import chosen_game
from dashboard._widgets import explain, pairings_or_stop, query_param
from pipeline import StoreError
from sim import InputError

pairings = pairings_or_stop()
try:
    choice = chosen_game(pairings)

    # These wait for Numba, which a wrong link need not.
    from dashboard._replay import play_on, watch

    (play_on if query_param("play") else watch)(choice)
except (InputError, StoreError) as error:
    explain("That game cannot be shown. Choose another above, or:", str(error))
