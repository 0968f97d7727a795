"""Thin views. Commands go up from the browser, and the whole state comes down."""
