"""What klaud knows of each inference engine, as data. Every other package may import it."""
