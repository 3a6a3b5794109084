"""Events and fights, laid out as Discord messages."""
