"""What people ask for and are told: commands, labels on their own pull requests, the dashboard."""
