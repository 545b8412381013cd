"""The main view: the cabinets in the order the signal flows, and the desk below them."""
