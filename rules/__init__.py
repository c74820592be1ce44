"""The games: frozen values in, frozen values out. No Discord, SQL, clock or global randomness."""
