"""Pretrained transformers of the GPT-2 and Llama layouts, from Hugging Face or from a folder."""
