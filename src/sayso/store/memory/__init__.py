"""The user's knowledge graph, shared with other agents in server-memory's format."""

from sayso.store.memory.access import Memory, open_memory
from sayso.store.memory.graph import Entity, Graph, GraphError, Relation

__all__ = ["Entity", "Graph", "GraphError", "Memory", "Relation", "open_memory"]
