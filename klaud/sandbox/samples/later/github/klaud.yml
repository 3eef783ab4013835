preset: inferencex

baseline:
  models:
    heron: Heron-120B
    wren: Wren-8B
