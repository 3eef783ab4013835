validated:
  en: Review and merge.
  zh: 请评审，确认后即可合并。
merged:
  en: Nothing is left to do.
  zh: 无需后续操作。
regressed:
  en: Comment `/klaud accept` to accept the regression, or `/klaud retry` to sweep again. Close this pull request to skip this image.
  zh: 评论 `/klaud accept` 接受性能回退，或评论 `/klaud retry` 重新运行 sweep；关闭此 PR 则跳过该镜像。
handed-off:
  en: The pull request is yours. To hand it back, comment `/klaud resume`.
  zh: 此 PR 已交由你处理。如需交还给 klaud，请评论 `/klaud resume`。
incompatible:
  en: Wait for a newer image, or continue by hand from the branch.
  zh: 可等待更新的镜像，或在此分支上手动继续。
repairs-exhausted:
  en: Continue by hand from the branch, which has the repairs so far.
  zh: 分支上保留了已有的修复，可在此基础上手动继续。
inconclusive:
  en: Look at the runs, since klaud could not tell whether the image works.
  zh: klaud 无法判断该镜像是否正常，请查看各次运行。
infra-failed:
  en: Tell the cluster's operators if this keeps happening.
  zh: 如果反复出现，请告知集群运维人员。
no-capacity:
  en: Nothing for you to do.
  zh: 无需操作。
blocked:
  en: Fix the cause.
  zh: 请先解决该问题。
closed-by-maintainer:
  en: klaud will offer newer images, but this one only if you comment `/klaud retry`. `/klaud ignore` stops all bumps of this family.
  zh: klaud 仍会发起更新镜像的 PR，但除非评论 `/klaud retry`，不会再提交此镜像。评论 `/klaud ignore` 可停止更新该配置族。
superseded:
  en: Nothing. If the family still needs a bump, klaud opens a new pull request.
  zh: 无需操作。如果该配置族仍需更新，klaud 会另开 PR。
cleaning:
  en: klaud is cancelling its runs and cleaning up.
  zh: klaud 正在取消运行并清理。
adopted:
  en: The pull request stays as it is. Push a fix, or comment `/klaud retry`.
  zh: 此 PR 保持原样。可以推送修复，或评论 `/klaud retry` 重试。
nothing:
  en: Nothing for you to do. klaud will comment when it has a verdict.
  zh: 暂时无需操作。得出结论后，klaud 会发表评论。
nothing-until:
  en: Nothing for you to do. This wait ends by {at}.
  zh: 暂时无需操作。最迟等到 {at}。
yours:
  en: klaud is waiting for a maintainer, and does nothing until then.
  zh: klaud 正在等待维护者，在此之前不会继续。
in-doubt:
  en: Read the warning below before you merge.
  zh: 合并前请先阅读下方的警告。
report:
  en: Send the bug report in this thread to the engine's maintainers.
  zh: 请将本 PR 评论中的缺陷报告提交给引擎的维护者。
bisect:
  en: '`/klaud bisect` looks for the first bad image.'
  zh: 评论 `/klaud bisect` 可查找第一个有问题的镜像。
again:
  en: klaud will try this image again on {at}, or at once if you comment `/klaud retry`.
  zh: klaud 将于 {at} 重试此镜像；评论 `/klaud retry` 可立即重试。
again-later:
  en: klaud will try this image again later, or at once if you comment `/klaud retry`.
  zh: klaud 稍后会重试此镜像；评论 `/klaud retry` 可立即重试。
