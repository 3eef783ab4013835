busy:
  en: '{cluster} is busy.'
  zh: '{cluster} 繁忙。'
unlisted:
  en: The capacity source does not list {cluster}.
  zh: 容量数据源中没有 {cluster}。
unreadable:
  en: 'The capacity source cannot be read: {problem}.'
  zh: 无法读取容量数据源：{problem}。
open-limit:
  en: The limit on bumps in flight ({limit}) is reached.
  zh: 进行中的更新已达上限（{limit} 个）。
cluster-limit:
  en: The limit on bumps in flight on {cluster} ({limit}) is reached.
  zh: '{cluster} 上进行中的更新已达上限（{limit} 个）。'
jammed:
  en: Another bump's jobs have long been queued on {cluster}.
  zh: 另一个更新的任务已在 {cluster} 上排队很久。
day-limit:
  en: Today's limit of {limit} node-hours is used up.
  zh: 今日 {limit} 节点小时的额度已用完。
