"""The products of job applications. Every daemon imports this; the rest is loaded once there is a posting or CV."""

from collections.abc import Iterator

from ....state.stores import Stores
from ...core.products import Product


def plan_letters(stores: Stores) -> Iterator[Product]:
    has_records = (
        "SELECT EXISTS (SELECT 1 FROM records WHERE type IN ('job_posting', 'applicant_profile', 'cover_letter'))"
    )
    if stores.database.value(has_records):
        from .products import all_products

        yield from all_products(stores)
