busy:
  en: '{cluster} is busy.'
  zh: '{cluster} 繁忙。'
unlisted:
  en: The capacity source does not list {cluster}.
  zh: 容量数据源中没有 {cluster}。
unreadable:
  en: 'The capacity source cannot be read: {problem}.'
  zh: 无法读取容量数据源：{problem}。
silent:
  en: it did not answer
  zh: 没有响应
refused:
  en: it answered {status}
  zh: 返回了状态码 {status}
odd-reply:
  en: its reply has no usable {field}
  zh: 响应中的 {field} 缺失或无效
old-reply:
  en: its reply is out of date
  zh: 响应已过期
old-snapshot:
  en: its scheduler snapshot is stalled or out of date
  zh: 调度器快照已停滞或过期
no-right:
  en: 'listing runners needs the `administration: read` permission'
  zh: '列出 runner 需要 `administration: read` 权限'
open-limit:
  en: No place is free, since `limits.open` allows {limit} {limit:bump|bumps} at once.
  zh: 暂无空位：`limits.open` 只允许同时进行 {limit} 个更新。
cluster-limit:
  en: No place is free on {cluster}, since `limits.per-cluster` allows {limit} {limit:bump|bumps} at once.
  zh: '{cluster} 暂无空位：`limits.per-cluster` 只允许同时进行 {limit} 个更新。'
jammed:
  en: Another bump's jobs have been queued on {cluster} for hours.
  zh: 另一个更新的任务已在 {cluster} 上排队数小时。
day-limit:
  en: Today's limit of {limit} node-hours is used up.
  zh: 今日 {limit} 节点小时的额度已用完。
