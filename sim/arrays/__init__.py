"""Views as arrays, for learning agents and data: observations, masks, and many games at once."""
