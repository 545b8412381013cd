"""Watching a scenario: captions, the machine as it trains, and the results as they come."""
