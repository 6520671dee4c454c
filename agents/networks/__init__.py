"""Neural networks that run in integers, so that every machine gets the same moves.

There are two families, which share `layers`, `kernels` and `network_file`. The `dense` modules
serve any game. `network`, `teacher` and the `tree` modules hold a convolutional network and its
search, for a game with a compiled engine.
"""

from .dense import Dense, head_rows
from .dense_network import GENERATIONS, DenseNetwork
from .dense_search import MOST_REPLIES, Effort, search_outputs, search_settings, searches_exactly
from .layers import (
    ACTIVATION_ONE,
    CLOCK_PLANES,
    OUTPUT_ONE,
    Layer,
    Layers,
    network_input,
    quantize,
    require_engine,
)
from .leaning import Gains, Leaning
from .narrowing import narrowest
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
from .payoff import Finish, Payoff, finishes
from .teacher import SIMULATIONS, Teacher
from .tree_search import SOLVED_PLIES, SearchResult, evaluate_without_search, mover_lead, search
