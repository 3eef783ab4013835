validated:
  en: Review and merge.
  zh: 请评审，确认后即可合并。
merged:
  en: Nothing is left to do.
  zh: 无需后续操作。
regressed:
  en: Comment `/klaud accept` to accept the regression or `/klaud retry` to sweep again, or close this pull request.
  zh: 可评论 `/klaud accept` 接受此次指标回退，或评论 `/klaud retry` 重新扫描，也可以直接关闭此 PR。
handed-off:
  en: The pull request is yours.
  zh: 此 PR 已交由你处理。
incompatible:
  en: Report the evidence upstream. klaud still offers newer images, and `/klaud retry` tries this one again. The branch is kept while this bump is on hold.
  zh: 建议将证据反馈给上游。后续发布的新镜像不受影响；如需重试此镜像，请评论 `/klaud retry`。此更新暂缓期间，分支会保留。
repairs-exhausted:
  en: Continue from the branch, which keeps the repairs so far, or comment `/klaud retry` to start over.
  zh: 分支保留了已有的修复，可在此基础上继续；也可以评论 `/klaud retry` 重新开始。
inconclusive:
  en: 'Read the runs below: klaud could not tell whether the image is sound. `/klaud retry` tries again.'
  zh: klaud 无法判断该镜像是否正常，请查看下列运行。评论 `/klaud retry` 可重试。
infra-failed:
  en: This says nothing about the image. klaud offers this bump again after a hold (`klaud status` shows how long), or at once on `/klaud retry`.
  zh: 这不代表镜像有问题。此更新将暂缓一段时间（期限见 `klaud status`），之后 klaud 会再次发起；评论 `/klaud retry` 可立即重试。
no-capacity:
  en: klaud offers this bump again after a hold (`klaud status` shows how long), or at once on `/klaud retry`.
  zh: 此更新将暂缓一段时间（期限见 `klaud status`），之后 klaud 会再次发起；评论 `/klaud retry` 可立即重试。
blocked:
  en: Fix the cause, then comment `/klaud retry`. Otherwise klaud offers this bump again after a hold (`klaud status` shows how long).
  zh: 请先解决该问题，再评论 `/klaud retry`；否则此更新将暂缓一段时间（期限见 `klaud status`），之后再次发起。
closed-by-maintainer:
  en: This bump comes back only on `/klaud retry`. `/klaud ignore` stops every bump of this family.
  zh: 除非评论 `/klaud retry`，否则不会再次发起此更新。评论 `/klaud ignore` 可停止更新该配置族。
superseded:
  en: Nothing to do. klaud plans afresh from the default branch.
  zh: 无需操作，klaud 会基于默认分支重新规划。
cleaning:
  en: klaud is cancelling its runs and cleaning up.
  zh: klaud 正在取消运行并清理。
adopted:
  en: The pull request stays as it is. Push a fix, or comment `/klaud retry`.
  zh: 此 PR 保持原样。可以推送修复，或评论 `/klaud retry` 重试。
