"""Training the line reader, and measuring capture."""
