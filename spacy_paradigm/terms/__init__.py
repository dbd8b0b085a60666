"""What a typed word or phrase stands for in the corpus."""
