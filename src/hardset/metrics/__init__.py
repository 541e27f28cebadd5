"""Translation metrics as sufficient statistics."""
