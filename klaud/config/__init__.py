"""The settings' models and presets."""
