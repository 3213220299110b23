"""What a chat shows under a link to this site."""
