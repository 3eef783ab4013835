running:
  en: Running ({count})
  zh: 运行中（{count}）
yours:
  en: Waiting for a maintainer ({count})
  zh: 等待维护者处理（{count}）
waiting:
  en: Waiting ({count})
  zh: 等待中（{count}）
held:
  en: Held ({count})
  zh: 暂缓（{count}）
stranded:
  en: Stranded pins ({count})
  zh: 无法自动更新的镜像（{count}）
recent:
  en: Recent outcomes
  zh: 最近的结果
spent:
  en: Node-hours spent, by UTC day
  zh: 每日消耗的节点小时（UTC）
flakes:
  en: Flaky signatures by runner
  zh: 各 runner 上的偶发故障
none:
  en: None.
  zh: 无。
more:
  en: and {count} more
  zh: 另有 {count} 项
link:
  en: See it
  zh: 查看
deadline:
  en: (until {at} at the latest)
  zh: （最迟至 {at}）
until:
  en: until {at}.
  zh: 暂缓至 {at}。
until-released:
  en: until released.
  zh: 暂缓至手动解除。
counts:
  en: (repairs {repairs}, retries {retries}, node-hours {hours})
  zh: （修复 {repairs} 次，重试 {retries} 次，{hours} 节点小时）
error:
  en: 'The last pass met an error, and the next tries again: {error}'
  zh: 上一轮出错，下一轮会重试：{error}
commands:
  en: 'klaud rewrites this issue. To steer it, comment `/klaud bump FAMILY [IMAGE]`, `/klaud release FAMILY`, `/klaud pause` or `/klaud help`.'
  zh: 此 issue 由 klaud 自动更新。可评论 `/klaud bump FAMILY [IMAGE]`、`/klaud release FAMILY`、`/klaud pause` 或 `/klaud help` 来下达指令。
