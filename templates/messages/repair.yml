lower-memory:
  en: GPU memory ran out, so the memory fraction goes down a step.
  zh: 显存不足，因此将显存占用比例下调一档。
held-crashed:
  en: '{image} failed on {hardware} for {family} (#{pr}): {quote}'
  zh: '{image} 已在 {hardware} 上运行 {family} 时失败（#{pr}）：{quote}'
held-canary:
  en: '{family} is trying {image} on {hardware} first.'
  zh: '{family} 正在 {hardware} 上先行试用 {image}。'
held-paused:
  en: '{cluster} is paused until {until}: {count} bumps met the same {category} failure there ({signature}).'
  zh: '{cluster} 暂停至 {until}：已有 {count} 次升级在该集群遇到同一个 {category} 故障（{signature}）。'
