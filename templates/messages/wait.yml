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
  zh: 另一轮正在处理此更新。
