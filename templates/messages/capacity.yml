busy:
  en: '{cluster} is busy.'
  zh: '{cluster} 繁忙。'
unlisted:
  en: The capacity source does not list {cluster}.
  zh: 容量数据源中没有 {cluster}。
unreadable:
  en: 'The capacity source cannot be read: {problem}.'
  zh: 无法读取容量数据源：{problem}。
