validated:
  en: Review and merge when ready.
  zh: 请评审，确认后即可合并。
merged:
  en: Nothing is left to do.
  zh: 无需后续操作。
regressed:
  en: Accept the regression, or close this pull request.
  zh: 请接受此性能回退，或关闭此 PR。
handed-off:
  en: The pull request is yours.
  zh: 此 PR 已交由你处理。
incompatible:
  en: The branch is kept while the hold lasts. A newer image is offered as usual.
  zh: 暂缓期间分支会保留；更新的镜像仍会照常提出。
repairs-exhausted:
  en: The branch keeps the repairs so far, for you to continue from.
  zh: 分支保留了已有的修复，可在此基础上继续。
inconclusive:
  en: 'Read the linked runs: klaud could not tell whether the image is sound.'
  zh: 请查看相关运行：klaud 无法判断该镜像是否正常。
infra-failed:
  en: This says nothing about the image. klaud offers the bump again after its hold.
  zh: 这与镜像本身无关。暂缓期结束后 klaud 会再次提出此更新。
no-capacity:
  en: klaud offers the bump again after its hold.
  zh: 暂缓期结束后 klaud 会再次提出此更新。
blocked:
  en: Someone must fix the cause above. klaud offers the bump again after its hold.
  zh: 需要人工解决上述问题。暂缓期结束后 klaud 会再次提出此更新。
closed-by-maintainer:
  en: This bump is not offered again unless you ask.
  zh: 除非你要求，否则不会再次提出此更新。
superseded:
  en: klaud plans afresh from the default branch.
  zh: klaud 会基于默认分支重新规划。
