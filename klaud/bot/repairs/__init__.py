"""From a failed attempt to the next one: remedies, lessons, an older tag or a model."""
