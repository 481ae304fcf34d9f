"""Names and characters come from users' files, and must not act on the terminal."""


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def named(char: str) -> str:
    return f"{char} U+{ord(char):04X}"
