"""The address of a screen: its parameters, and the choices that they stand for."""
