"""The training loop, and the adapters that it trains."""
