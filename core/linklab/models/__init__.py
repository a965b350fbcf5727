"""Pretrained models that turn texts and photographs into vectors, without PyTorch."""
