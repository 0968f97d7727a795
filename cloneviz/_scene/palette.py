"""The families' colours: Okabe and Ito's, which colour-blind readers can tell apart."""

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9b400", "#8c8c8c")


def colour(family: int) -> str:
    return COLOURS[family % len(COLOURS)]
