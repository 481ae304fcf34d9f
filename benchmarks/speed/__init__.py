"""Times everything that users call, beside the published network on the same cores."""
