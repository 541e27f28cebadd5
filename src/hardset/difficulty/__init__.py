"""The four dimensions. They measure; they never select."""
