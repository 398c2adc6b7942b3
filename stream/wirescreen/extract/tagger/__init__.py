"""The CRF that tags people, organisations and locations."""
