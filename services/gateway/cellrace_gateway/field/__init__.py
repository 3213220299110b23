"""The field beside a game: those who played its deal before."""
