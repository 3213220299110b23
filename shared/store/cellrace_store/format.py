"""The number of the stored format, and the refusal of a newer one."""

from cellrace_store.errors import StoreUnusable

FORMAT = 3
# Stands in place of the format until a restore has written everything.
RESTORING = b"restoring"


def check_format(found: int, what: str) -> None:
    if found > FORMAT:
        raise StoreUnusable(
            f"{what} has format {found}, and this version of cellrace reads up to format {FORMAT}: "
            "upgrade cellrace"
        )
