"""What lines mean. The numbered files hold the rules, in order of precedence."""
