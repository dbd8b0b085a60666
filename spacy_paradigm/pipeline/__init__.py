"""The spaCy component. This file stays empty, since spaCy imports `factory` for every pipeline."""
