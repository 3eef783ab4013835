no-source:
  en: No baseline source is configured for this family.
  zh: 该配置族未设置基线来源。
unpublished:
  en: No published row names the old image.
  zh: 已发布的数据中没有旧镜像的记录。
missing:
  en: '{point} has no result.'
  zh: '{point} 没有结果。'
other-image:
  en: '{point} ran {image}, not the new image.'
  zh: '{point} 运行的是 {image}，而不是新镜像。'
missing-evals:
  en: '{found} of {planned} planned evals have a result.'
  zh: 计划的 {planned} 项评测中只有 {found} 项有结果。
regression:
  en: '{point}: {metric} {change}.'
  zh: '{point}：{metric} {change}。'
output:
  en: output tok/s/GPU
  zh: 单卡输出吞吐
total:
  en: total tok/s/GPU
  zh: 单卡总吞吐
interactivity:
  en: median tok/s/user
  zh: 单用户速度中位数
ttft:
  en: mean TTFT
  zh: 平均 TTFT
tpot:
  en: mean TPOT
  zh: 平均 TPOT
