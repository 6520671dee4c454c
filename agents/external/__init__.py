"""Players that users wrote themselves: programs, Python functions and ONNX models."""
