"""The bundled models, dictionary and training recipes."""
