"""One reader for each way of keeping a deck. `sensors.load_deck` chooses among them."""
