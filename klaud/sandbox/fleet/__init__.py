"""The fleet scenario: many families on several clusters, for a month."""
