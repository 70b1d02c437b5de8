"""A count in words. The command line prints these too, so nothing heavy is imported."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
