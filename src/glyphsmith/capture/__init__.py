"""Pictures become a small seed font, which is then completed like any other."""
