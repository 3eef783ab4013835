running:
  en: Under way ({count})
  zh: 进行中（{count}）
yours:
  en: Needs a maintainer ({count})
  zh: 需要维护者处理（{count}）
waiting:
  en: Coming next ({count})
  zh: 即将开始（{count}）
held:
  en: On hold ({count})
  zh: 已暂缓（{count}）
stranded:
  en: Families that klaud cannot bump by itself ({count})
  zh: klaud 无法自动更新的配置族（{count}）
recent:
  en: Recently ended
  zh: 最近结束
spent:
  en: Node-hours used, by UTC day
  zh: 每日消耗的节点小时（UTC）
flakes:
  en: 'Flakes: failures that passed on a rerun'
  zh: 偶发故障：重跑后即通过的失败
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
  en: '`/klaud release`'
  zh: '`/klaud release`'
counts:
  en: (repairs {repairs}, retries {retries}, node-hours {hours})
  zh: （修复 {repairs} 次，重试 {retries} 次，{hours} 节点小时）
error:
  en: 'The last pass met an error, and the next tries again: {error}'
  zh: 上一轮出错，下一轮会重试：{error}
commands:
  en: klaud rewrites this issue. To steer it, comment `/klaud bump FAMILY`, `/klaud status FAMILY`, `/klaud pause` or `/klaud help`.
  zh: 此 issue 由 klaud 自动更新。可评论 `/klaud bump FAMILY`、`/klaud status FAMILY`、`/klaud pause` 或 `/klaud help` 来下达指令。
overview:
  en: '{parts}.'
  zh: '{parts}。'
count-nothing:
  en: Nothing needs a maintainer
  zh: 没有需要维护者处理的事项
count-yours:
  en: '{count} {count:bump needs|bumps need} a maintainer'
  zh: '{count} 个更新需要维护者处理'
count-running:
  en: '{count} {count:bump is|bumps are} under way'
  zh: '{count} 个更新进行中'
count-queued:
  en: '{count} {count:family is|families are} waiting to start'
  zh: '{count} 个配置族等待开始'
count-held:
  en: '{count} {count:image is|images are} on hold'
  zh: '{count} 个镜像已暂缓'
ignored:
  en: Ignored on request ({count})
  zh: 已按要求忽略（{count}）
state:
  en: '{sign} {name}'
  zh: '{sign} {name}'
from:
  en: From {at}.
  zh: '{at} 起。'
left-out:
  en: '{count} more {count:row does|rows do} not fit here. `klaud status` and `klaud plan` list everything.'
  zh: 另有 {count} 行未显示。`klaud status` 和 `klaud plan` 可列出全部内容。
column-bump:
  en: Bump
  zh: 更新
column-image:
  en: New image
  zh: 新镜像
column-state:
  en: State
  zh: 状态
column-result:
  en: Result
  zh: 结果
column-todo:
  en: What to do
  zh: 需要做什么
column-now:
  en: Now
  zh: 当前
column-when:
  en: When
  zh: 何时开始
column-until:
  en: Until
  zh: 暂缓至
column-why:
  en: Why
  zh: 原因
column-date:
  en: Ended
  zh: 结束日期
column-runner:
  en: Runner
  zh: runner
column-times:
  en: Times
  zh: 次数
column-cause:
  en: Cause
  zh: 原因
column-latest:
  en: Latest
  zh: 最近一次
regressed:
  en: '`/klaud accept`, `/klaud retry`, or close it.'
  zh: '`/klaud accept`、`/klaud retry` 或关闭 PR。'
same:
  en: The same.
  zh: 同上。
column-family:
  en: Family
  zh: 配置族
