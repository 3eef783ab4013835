"""Shared by the stories about confirming, control and probe runs."""

CONTROLS = {"experiments": {"control": True}}
OLD_TAG = "v0.5.17"


def is_new(trial):
    return OLD_TAG not in trial.family.image


def purposes(record):
    return [trial.purpose for trial in record.trials]
