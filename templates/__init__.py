"""Messages, posts and workflows, installed as klaud.templates."""
