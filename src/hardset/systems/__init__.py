"""Translation systems: prompts, three back ends, and output cleaning."""
