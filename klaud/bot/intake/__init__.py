"""Which families get a bump, to which image, and when."""
