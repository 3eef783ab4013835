lower-memory:
  en: GPU memory ran out, so the memory fraction goes down a step.
  zh: 显存不足，因此将显存占用比例下调一档。
