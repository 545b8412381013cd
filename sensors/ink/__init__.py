"""Finding the drawing in a picture.

`paper` tells ink from paper and light, `ruling` rubs out printed lines, `figure` chooses the marks
that make the drawing, and `mount` cuts them out as a slide.
"""
