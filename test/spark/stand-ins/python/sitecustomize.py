"""Gives a stand-in's Python the folders that Databricks mounts."""

import builtins
import os

real_open = builtins.open


def mounted_open(path, *arguments, **keywords):
    if isinstance(path, str) and path.startswith(("/Volumes/", "/dbfs/")):
        path = os.environ["STAND_IN_STORAGE"] + path.removeprefix("/dbfs")
    return real_open(path, *arguments, **keywords)


builtins.open = mounted_open
