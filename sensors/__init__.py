"""Light in, 20 × 20 bits out: pictures, the camera, photocells and decks of labelled slides."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
