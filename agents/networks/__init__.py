"""Networks in integers, with and without search, and their files."""

from .layers import (
    CLOCK_PLANES,
    ONE,
    OUTPUT_ONE,
    Layer,
    Layers,
    network_input,
    quantize,
    require_engine,
)
from .network import Network
from .network_file import load_network, network_bytes
from .teacher import SIMULATIONS, Teacher
from .tree_search import SOLVED_PLIES, Searched, appraise, lead, search
