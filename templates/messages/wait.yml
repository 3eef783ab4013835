head:
  en: Waiting for GitHub to show the last push.
  zh: 等待 GitHub 显示最近一次推送。
start:
  en: Waiting for GitHub to list the run.
  zh: 等待 GitHub 列出该运行。
runner:
  en: Run {run} is waiting for a free runner.
  zh: 运行 {run} 正在等待空闲的 runner。
run:
  en: Waiting for run {run} to end.
  zh: 等待运行 {run} 结束。
check:
  en: Waiting for the check {name} to end.
  zh: 等待检查 {name} 结束。
more-checks:
  en: Waiting a few minutes, in case further checks start.
  zh: 再等几分钟，看是否还有其他检查启动。
retry:
  en: Pausing before the failed jobs of run {run} are run again.
  zh: 稍后将重新运行 {run} 中失败的任务。
outage:
  en: Run {run} failed twice in the same way, but the cluster may be the cause. klaud will run it once more in a few hours.
  zh: 运行 {run} 两次出现同样的失败，但原因可能在集群。klaud 将在几小时后再运行一次。
after-outage:
  en: A run to check the sweep's numbers failed, perhaps in an outage. klaud will check them again in a few hours.
  zh: 用于复核 sweep 数据的运行失败了，可能是遇到了故障。klaud 将在几小时后再次复核。
preempted:
  en: Run {run} was pre-empted, and will be run again later.
  zh: 运行 {run} 被抢占，稍后会重新运行。
results:
  en: Waiting for late results. {gap}
  zh: 等待延迟上传的结果。{gap}
jobs-end:
  en: Waiting for every job to end.
  zh: 等待所有任务结束。
maintainer:
  en: Waiting for a maintainer.
  zh: 等待维护者处理。
service:
  en: 'Waiting for a service that is down: {error}'
  zh: 等待服务恢复：{error}
lease:
  en: Waiting to see whether an earlier pass's write took effect.
  zh: 正在确认上一轮的写入是否已生效。
other-pass:
  en: Another pass is working on this bump.
  zh: 另一个 klaud 进程正在处理此更新。
capacity:
  en: Waiting for free nodes. {why}
  zh: 等待空闲节点。{why}
slot:
  en: Waiting for its turn. {why}
  zh: 正在排队。{why}
paused:
  en: '{login} has paused klaud. Comment `/klaud resume` on the dashboard to go on.'
  zh: '{login} 已暂停 klaud。在看板中评论 `/klaud resume` 即可恢复。'
stopped:
  en: A maintainer stopped this bump. Comment `/klaud resume` to go on.
  zh: 维护者已停止此更新。评论 `/klaud resume` 即可继续。
label-removed:
  en: A maintainer removed the sweep label, so no sweep runs. Add {label} again, or comment `/klaud resume`.
  zh: 维护者移除了 sweep 标签，因此不再运行 sweep。重新添加 {label} 或评论 `/klaud resume` 即可继续。
stalled:
  en: 'A job of run {run} seems stalled. It has been running since {since}: {job}.'
  zh: 运行 {run} 中有任务疑似卡住，自 {since} 起一直未结束：{job}。
workflows-permission:
  en: This pull request conflicts with the default branch, and GitHub refused klaud's merge because it carries changes to workflow files. Resolve the conflict yourself, or give klaud the Workflows permission and comment `/klaud rebase`.
  zh: 此 PR 与默认分支存在冲突，而 klaud 的合并包含工作流文件的改动，被 GitHub 拒绝。请自行解决冲突，或为 klaud 授予 Workflows 权限后评论 `/klaud rebase`。
push-repair:
  en: klaud has a repair, and will push it if you comment `/klaud allow-push`. {repair}
  zh: klaud 找到了修复方法，评论 `/klaud allow-push` 后即会推送。{repair}
push-changelog:
  en: The full sweep needs a changelog entry. Push one, or comment `/klaud allow-push` and klaud will.
  zh: 完整 sweep 需要一条变更日志。请自行推送，或评论 `/klaud allow-push` 由 klaud 推送。
their-conflict:
  en: The pull request conflicts with the default branch, so no sweep can start. Please resolve the conflict.
  zh: 此 PR 与默认分支存在冲突，无法启动 sweep。请先解决冲突。
their-draft:
  en: This repository does not sweep drafts. Mark the pull request ready, and the full sweep will start.
  zh: 此仓库不对草稿 PR 运行 sweep。将其标记为可评审后，完整 sweep 即会开始。
