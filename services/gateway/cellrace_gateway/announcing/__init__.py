"""Posts what is happening on the site to the host's chats."""
