"""Where a batch puts things. Each font keeps its key; all else is kept apart from the fonts."""

import re

REPORTS = "_reports"


def report_key(font_key: str) -> str:
    return f"{REPORTS}/reports/{font_key}.json"


def proof_key(font_key: str) -> str:
    return f"{REPORTS}/proofs/{font_key}.html"


def receipt_key(font_key: str) -> str:
    return f"{REPORTS}/receipts/{font_key}.json"


def summary_key(page: int, extension: str) -> str:
    return f"summary.{extension}" if page == 1 else f"summary-{page}.{extension}"


def is_bookkeeping(key: str) -> bool:
    """Whether a batch wrote it about its fonts, as happens when one's output feeds another."""
    return bool(re.fullmatch(rf"{REPORTS}/.*|summary(-\d+)?\.(html|json)", key))
