"""Running work on threads, processes or a cluster, and saving its progress."""

from .agent_cache import RUN_ID, lent_agent
from .arena import Arena
from .folder import held_folder
from .progress import differences, refuse_changes
from .work import Work, cancelled
