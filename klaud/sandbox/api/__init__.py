"""The sandbox's HTTP routes. The server takes the `routes` of every module here."""
