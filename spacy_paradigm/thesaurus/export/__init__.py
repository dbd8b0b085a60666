"""Write classified pairs for search engines, thesaurus tools, translators and readers."""
