# What could not be read.
no-log:
  en: The job left no log, or it has expired.
  zh: 该任务没有留下日志，或日志已过期。
empty:
  en: "{file} is empty."
  zh: "{file} 为空。"
no-error:
  en: "{file} shows no failed step. It may be cut short."
  zh: "{file} 中没有失败的步骤，日志可能不完整。"
binary:
  en: "{file} is binary or not UTF-8. Only its readable lines were used."
  zh: "{file} 是二进制文件或并非 UTF-8 编码，仅使用了其中可读的行。"
damaged:
  en: "{file} is damaged or cut short. Only the part before that was read."
  zh: "{file} 已损坏或不完整，仅读取了此前的内容。"
unsupported:
  en: "{file} is encrypted or packed in a format that klaud cannot read."
  zh: "{file} 已加密，或采用了 klaud 无法读取的压缩格式。"
unreadable:
  en: "{file} could not be read: {why}"
  zh: "无法读取 {file}：{why}"
expired:
  en: The artifact {file} has expired.
  zh: 产物 {file} 已过期。
too-large:
  en: "{file} passes the limit of {gib} GiB for one job, and was not read to its end."
  zh: "{file} 超出了单个任务 {gib} GiB 的上限，未能读完。"
swollen:
  en: "{file} unpacks to over {limit} times its size, and was not read to its end."
  zh: "{file} 解压后超过原大小的 {limit} 倍，未能读完。"
too-deep:
  en: "{file} is nested past the limit of {limit} layers, and was not opened."
  zh: "{file} 的嵌套超过 {limit} 层的上限，未打开。"
too-many:
  en: Reading stopped at {file}, at the limit of {limit} files for one job.
  zh: 已达到单个任务 {limit} 个文件的上限，读取在 {file} 处停止。
long-line:
  en: Reading {file} stopped at a line past the limit of {mib} MiB.
  zh: "{file} 中有一行超过 {mib} MiB 的上限，读取在该处停止。"
wordy:
  en: Reading {file} stopped at the limit of {limit} words that suggest errors.
  zh: "{file} 中疑似表示错误的词语达到 {limit} 个的上限，读取在该处停止。"
flood:
  en: Reading {file} stopped at the limit of {limit} lines that look like errors.
  zh: "{file} 中疑似错误的行数达到 {limit} 行的上限，读取在该处停止。"
unread:
  en: Not read, since more than {limit} jobs failed. Raise `triage.max-jobs` to read them all.
  zh: 失败的任务超过 {limit} 个，此任务未读取。调高 `triage.max-jobs` 可全部读取。
few-requests:
  en: "Not read, since only {left} of the token's hourly GitHub requests were left. Run `klaud triage` again in an hour."
  zh: 令牌本小时的 GitHub 请求额度仅剩 {left} 次，此任务未读取。请一小时后再次运行 `klaud triage`。

# Verdicts and context.
language: # picks a rule's wording
  en: en
  zh: zh
infra:
  en: Infrastructure
  zh: 基础设施问题
code:
  en: Code
  zh: 软件问题
infra-likely:
  en: Probably infrastructure
  zh: 可能是基础设施问题
code-likely:
  en: Probably code
  zh: 可能是软件问题
unknown:
  en: Unknown
  zh: 原因不明
passed-at:
  en: The same point passed on this commit
  zh: 同一测试点在此提交上曾经通过
already-failing:
  en: Already failing on the default branch
  zh: 默认分支上已存在同样的失败
cured:
  en: "A rerun has cured this {count} {count:time|times} before, on {runners}."
  zh: 此问题曾有 {count} 次在重跑后消失，发生于 {runners}。
same:
  en: Same as above.
  zh: 原因同上。
more:
  en: and {count} more
  zh: 另有 {count} 个

# The comment.
failed:
  en: "{workflow} failed"
  zh: "{workflow} 失败"
passed:
  en: "{workflow} passed"
  zh: "{workflow} 已通过"
run:
  en: Run {id}
  zh: 运行 {id}
attempt:
  en: attempt {number}
  zh: 第 {number} 次尝试
counts:
  en: "{jobs} {jobs:job|jobs} failed, from {causes} {causes:cause|causes} ({code} code, {infra} infrastructure, {unknown} unknown)."
  zh: 共 {jobs} 个任务失败，归为 {causes} 个原因（软件问题 {code} 个，基础设施问题 {infra} 个，原因不明 {unknown} 个）。
needs-change:
  en: A rerun alone will not turn this run green.
  zh: 仅靠重跑无法使本次运行通过。
needs-rerun:
  en: A rerun of the failed jobs may be all that it takes.
  zh: 重新运行失败的任务或许即可解决。
no-jobs:
  en: No job failed, so the workflow itself probably did not start. The run's page says why.
  zh: 没有失败的任务，很可能是工作流本身未能启动。原因见运行页面。
gates:
  en: "Summary jobs:"
  zh: 汇总任务：
columns:
  en: Jobs | Passed | Failed | Cancelled or skipped
  zh: 任务 | 通过 | 失败 | 已取消或跳过
step:
  en: "Failed step:"
  zh: 失败的步骤：
tests:
  en: "Failed tests ({count}):"
  zh: 失败的测试（{count} 个）：
more-causes:
  en: "{count} {count:cause|causes} did not fit here. To see all of them, run:"
  zh: 因篇幅所限省略了 {count} 个原因。如需查看全部，请运行：

# What became of the comment and the rerun.
posted:
  en: "Commented on pull request {number}."
  zh: 已在 PR {number} 上发表评论。
updated:
  en: "Updated the comment on pull request {number}."
  zh: 已更新 PR {number} 上的评论。
current:
  en: The comment already describes this run.
  zh: 评论已是本次运行的内容。
older:
  en: The comment describes a newer run, and stays.
  zh: 评论描述的是更新的运行，保持不变。
nothing-to-say:
  en: No job failed, so there is nothing to comment on.
  zh: 没有失败的任务，无需评论。
no-pull:
  en: The run belongs to no open pull request, so there is no comment.
  zh: 该运行不属于任何未关闭的 PR，因此不作评论。
rerun:
  en: Started a rerun of the failed jobs.
  zh: 已开始重新运行失败的任务。
no-rerun:
  en: "No rerun: {why}."
  zh: 未重新运行：{why}。
why-fork:
  en: the run comes from a fork
  zh: 该运行来自 fork 仓库
why-again:
  en: the run has been rerun already
  zh: 该运行已经重跑过
why-running:
  en: the run has not ended
  zh: 该运行尚未结束
why-owned:
  en: whoever dispatched or opened it decides on reruns
  zh: 是否重跑由其发起方决定
why-cancelled:
  en: a person cancelled the run
  zh: 该运行被人手动取消
why-verdict:
  en: not every failure is an infrastructure fault that a rerun can cure
  zh: 并非所有失败都是重新运行即可解决的基础设施问题
why-many:
  en: more than {limit} jobs failed
  zh: 失败的任务超过 {limit} 个
why-outdated:
  en: the branch has a newer commit or run
  zh: 该分支已有更新的提交或运行
