rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions go by tag: a commit id cannot be verified offline, and a wrong one
        # is worse than a tag. docs/security.md says how to pin them.
        actions/*: ref-pin
        # The templates' placeholder, which `klaud init --action` replaces.
        OWNER/klaud: ref-pin
  self-repository:
    # actionlint does not know the `$/` that it asks for. `./` is the default branch's checkout.
    ignore: [klaud.yml, klaud-triage.yml]
