# A made-up repository that measures nothing: its pull requests have only pass-or-fail checks.
benchmarks:
  files: ["deploy/*.yml"]
  image: services.server.image
  flags: services.server.command

smoke:
  enabled: false

sweep:
  trigger: checks
