"""One interpreter for typed messages, behind the prompt and any bot."""
