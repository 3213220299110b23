"""The routes about players: their accounts, games, ratings and moderation."""
