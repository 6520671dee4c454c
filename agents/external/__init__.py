"""Users' own AI: programs, Python functions and ONNX models."""
