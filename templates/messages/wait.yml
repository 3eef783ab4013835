head:
  en: Waiting for GitHub to show the last push.
  zh: 等待 GitHub 显示最近一次推送。
start:
  en: Waiting for GitHub to list the run.
  zh: 等待 GitHub 列出该运行。
runner:
  en: Waiting for a free runner for run {run}.
  zh: 运行 {run} 正在等待空闲的 runner。
run:
  en: Waiting for run {run} to end.
  zh: 等待运行 {run} 结束。
retry:
  en: Pausing before the failed jobs of run {run} are retried.
  zh: 稍后将重试运行 {run} 中失败的任务。
preempted:
  en: Run {run} was pre-empted, and is run again later.
  zh: 运行 {run} 被抢占，稍后会重跑。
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
  en: 'Waiting for a service: {error}'
  zh: 等待服务恢复：{error}
lease:
  en: Waiting to see whether an earlier pass's write took effect.
  zh: 正在确认上一轮的写入是否已生效。
other-pass:
  en: Another pass is working on this bump.
  zh: 另一个 klaud 进程正在处理此更新。
capacity:
  en: Waiting for capacity. {why}
  zh: 等待集群容量。{why}
slot:
  en: Waiting for its turn. {why}
  zh: 正在排队。{why}
paused:
  en: '{login} has paused klaud. `/klaud resume` on the dashboard lifts that.'
  zh: '{login} 已暂停 klaud。在看板中使用 `/klaud resume` 即可恢复。'
stopped:
  en: A maintainer stopped this bump. `/klaud resume` goes on.
  zh: 维护者已停止此更新。可用 `/klaud resume` 继续。
label-removed:
  en: A maintainer removed the sweep label, so no sweep runs. Add {label} again, or comment `/klaud resume`.
  zh: 维护者移除了扫描标签，因此不再运行扫描。重新添加 {label} 或评论 `/klaud resume` 即可继续。
stalled:
  en: 'A job of run {run} seems stalled. It has been running since {since}: {job}.'
  zh: 运行 {run} 中有任务疑似卡住，自 {since} 起一直未结束：{job}。
push-repair:
  en: klaud has a repair, and pushes it if you comment `/klaud allow-push`. {repair}
  zh: klaud 找到了修复方法，评论 `/klaud allow-push` 后即会推送。{repair}
push-changelog:
  en: Smoke has passed, and the full sweep needs a changelog entry. Push one, or comment `/klaud allow-push` and klaud will.
  zh: 冒烟测试已通过，但完整扫描需要一条变更日志。请自行推送，或评论 `/klaud allow-push` 由 klaud 推送。
their-conflict:
  en: The pull request conflicts with the default branch, so no sweep can start. Please resolve that.
  zh: 此 PR 与默认分支存在冲突，无法启动扫描。请先解决冲突。
their-draft:
  en: This repository sweeps no drafts. Mark the pull request ready, and the full sweep starts.
  zh: 此仓库不对草稿 PR 运行扫描。将其标记为可评审后，完整扫描即会开始。
