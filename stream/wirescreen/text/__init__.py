"""Tokenisation with offsets, ASCII folding, phrase matching and truecasing."""
