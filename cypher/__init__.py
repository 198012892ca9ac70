"""The query library, and the store's own statements under store/."""
