"""Upper limits on a game. Each is well above anything that a real table needs."""

# This one is a rule of the game: Advantage adds at most two dice.
ADVANTAGE = 2

PLAYERS = 100
NAME_LENGTH = 100
POOL = 100
CUT = 100
DICE_WITH_RULES = 200
SIDES = 100
CARDS = 200
OFFERS_AT_ONCE = 200
OFFERS_TAKEN = 100
WAITS = 300
EVENTS = 2_000
MEMORY_KEYS = 2_000
MEMORY_LENGTH = 10_000
MEMORY_DEPTH = 20
NOTE_LENGTH = 200
REPORT = 10**9
RULES = 100
OPTION_NUMBER = 10**9
OPTION_LENGTH = 1_000
KNOWN_RULES = 1_000
