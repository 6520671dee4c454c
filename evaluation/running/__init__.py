"""Running work on threads, processes or a cluster, and saving its progress."""

from .agent_cache import RUN_ID, lent_agent
from .arena import Arena
from .pools import Pool
from .progress import DATA_FILES, Saved, cannot_resume, differences, furthest
from .work import Work, cancelled
