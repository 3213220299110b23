"""Who may see what, and how much one address may ask for."""
