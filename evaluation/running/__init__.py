"""This package runs work on threads, in processes or on a cluster, and saves its progress."""

from .agent_cache import RUN_ID, lent_agent
from .arena import Arena
from .deadline import Deadline
from .pools import Pool
from .progress import DATA_FILES, SavedProgress, cannot_resume, differences, run_to_resume
from .work import Work, cancelled
