unmoved:
  en: '{place} still names {image}, and klaud cannot change it there.'
  zh: '{place} 仍然写有 {image}，klaud 无法修改该处。'
unmoved-external:
  en: '{file} is outside this repository, so klaud cannot tell whether it names the old image.'
  zh: '{file} 不在本仓库中，klaud 无法确认其中是否写有旧镜像。'
repeated:
  en: '{family} is written twice in {file}. Only the last entry counts, so remove one.'
  zh: '{family} 在 {file} 中写了两次。只有最后一条生效，请删除其中一条。'
