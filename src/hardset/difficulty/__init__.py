"""The dimensions and estimators. They measure; they never select."""
