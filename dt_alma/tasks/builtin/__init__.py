"""The built-in tasks, written as a user would write their own."""
