"""A private Postgres cluster in a data folder, for a service that was given no database URL."""

from rollbook.server.cluster.errors import ClusterError
from rollbook.server.cluster.layout import default_data_dir
from rollbook.server.cluster.lifecycle import Cluster

__all__ = ["Cluster", "ClusterError", "default_data_dir"]
