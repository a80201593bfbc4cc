"""HTTP routes and the websocket feed."""
