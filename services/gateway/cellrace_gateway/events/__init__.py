"""Events as clients see them: their terms, standings and followers."""
