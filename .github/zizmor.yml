rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions go by tag: a commit id cannot be verified offline, and a wrong one
        # is worse than a tag. docs/security.md says how to pin them.
        actions/*: ref-pin
