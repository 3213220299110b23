"""What leans on uvicorn's insides."""
