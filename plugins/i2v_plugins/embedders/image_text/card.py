"""What must be known of an image-text model to run it without torch."""

from pydantic import BaseModel

CARD = "card"  # Its key in an ONNX model's metadata.


class TowerCard(BaseModel):
    side: int  # Of its square pictures.
    tokens: int
    padding: int  # The token that fills a short phrase.
    scale: float
