"""Numbers on command lines."""


def c_number(text: str, base: int = 0) -> int | None:
    """Without a base, as C writes it: 0x opens a hexadecimal one and 0 an octal one.

    It may have a sign. None if the text is no such number.
    """
    digits = text.strip().lstrip("+-")
    if not (digits.isascii() and digits.isalnum()):
        return None
    base = base or (16 if digits[:2] in ("0x", "0X") else 8 if digits[0] == "0" else 10)
    try:
        return int(text, base)
    except ValueError:
        return None
