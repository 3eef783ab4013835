"""How each kind of file is read and edited, byte for byte."""
