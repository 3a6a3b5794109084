"""GURPS fourth edition combat."""
