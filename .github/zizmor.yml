rules:
  unpinned-uses:
    config:
      policies:
        # The templates' placeholder, which `klaud init --action` replaces.
        OWNER/klaud: ref-pin
        "*": hash-pin
  self-repository:
    # actionlint does not know the `$/` that it asks for. `./` is the default branch's checkout.
    ignore: [klaud.yml, klaud-triage.yml]
