refused:
  en: 'GitHub will not rerun run {run}. {why}'
  zh: GitHub 拒绝重跑运行 {run}：{why}
