"""The rules of cellrace: deals, moves, score and notation, with no I/O, clock or randomness."""

from cellrace_engine.cards import MAX_DEAL
from cellrace_engine.game import Game, Tally, dealt_board, replay
from cellrace_engine.refusals import Refusal
from cellrace_engine.table import Board
from cellrace_engine.text_errors import TranslationError
from cellrace_engine.texts import export, heading_of
from cellrace_engine.translation import translate
from cellrace_engine.variants import VARIANTS

__all__ = [
    "MAX_DEAL",
    "VARIANTS",
    "Board",
    "Game",
    "Refusal",
    "Tally",
    "TranslationError",
    "dealt_board",
    "export",
    "heading_of",
    "replay",
    "translate",
]
