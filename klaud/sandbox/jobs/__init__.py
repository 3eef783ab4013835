"""The jobs that a repository's workflows run, and what each uploads."""
