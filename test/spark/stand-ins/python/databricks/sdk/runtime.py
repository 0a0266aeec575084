"""The one call of `dbutils` that the runner makes."""

import os
import urllib.request
from types import SimpleNamespace


def get(scope, key):
    with urllib.request.urlopen(f"{os.environ['STAND_IN_URL']}/stand-in/secret/{scope}/{key}") as reply:
        return reply.read().decode()


dbutils = SimpleNamespace(secrets=SimpleNamespace(get=get))
