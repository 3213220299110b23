"""The limits that a client can meet."""

FRAME_BYTES = 4 * 1024
BODY_BYTES = 64 * 1024
UNSENT_BYTES = 256 * 1024
NAME_LENGTH = 24
# A name or a title takes at most this many bytes for each character that it may have.
BYTES_A_CHARACTER = 12
MESSAGES_PER_SECOND = 30
MESSAGE_BURST = 120
FOLLOWED_ROOMS = 16
COMMANDS_IN_GAME = 10_000
HINTS_IN_GAME = 10_000
HELLO_SECONDS = 10.0
ANSWER_SECONDS = 5.0
RESEND_SECONDS = 2.0
MAX_DEAL = 1_000_000
MAX_SEATS = 8
# How many seconds spectators can be behind, and are in rated races and events.
MAX_DELAY = 120
USUAL_DELAY = 20
TITLE_LENGTH = 60
MAX_ROUNDS = 24
MAX_ENTRANTS = 10_000
EVENT_DAYS = 31
CLUB_NAME_LENGTH = 40
MAX_MEMBERS = 500
CLUBS_OF_A_PLAYER = 20
FOLLOWED_EVENTS = 4
TRACKED_PATHS = 12
TRACKED_BYTES = 1000 * 1024
# A game counts as live for this long after one of its players was last connected to it.
LIVE_MS = 20_000
# One player's open duels that wait, their undecided challenges, and all their undecided duels.
OPEN_DUELS = 5
NAMED_DUELS = 100
UNDECIDED_DUELS = 200
BLOCKED_PLAYERS = 500
# After this many in a day, the races of two players are unrated.
RATED_RESULTS_OF_A_PAIR = 5
