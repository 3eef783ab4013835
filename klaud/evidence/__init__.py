"""What a bump's runs have shown and cost. It draws conclusions, and the bot acts on them."""
