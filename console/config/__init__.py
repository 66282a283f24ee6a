"""What the user has chosen: silences, which they write, and the theme, which is remembered for them."""
