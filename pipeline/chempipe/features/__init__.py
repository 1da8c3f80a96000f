"""Part-of-speech, chunk and dictionary taggers."""
