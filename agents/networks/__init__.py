"""Networks in integers, with and without search, and their files."""

from .dense import Dense, head_rows
from .dense_network import GENERATIONS, DenseNetwork
from .dense_search import is_exact, search_style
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
from .network_file import (
    dense_bytes,
    dense_parts,
    layer_arrays,
    layers_from,
    load_network,
    network_bytes,
    network_from,
)
from .payoff import Payoff
from .teacher import SIMULATIONS, Teacher
from .tree_search import SOLVED_PLIES, Searched, appraise, lead, search
