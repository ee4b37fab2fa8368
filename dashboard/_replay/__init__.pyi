from .finding import chosen_game as chosen_game
from .playing import play_on as play_on
from .watching import watch as watch
