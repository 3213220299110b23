"""HTTP: the JSON routes, the pages, and the routes for whoever runs the server."""
