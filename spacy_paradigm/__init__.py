"""Tell synonyms, antonyms and hypernyms apart in German and English."""
