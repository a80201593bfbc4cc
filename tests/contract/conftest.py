from tests.pages.conftest import browser, visitor

__all__ = ["browser", "visitor"]
