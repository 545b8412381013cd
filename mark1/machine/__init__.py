"""The Mark I itself: one module a cabinet, and the `Machine` that joins them."""
