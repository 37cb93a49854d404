"""Our entry in the config of pre-commit or prek: marked lines, so that the rest stays as it is.

Git tracks that file, so the entry goes through the relay and holds no path of this machine.
"""
