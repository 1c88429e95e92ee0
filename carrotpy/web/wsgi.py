"""The app for any WSGI server, as `carrotpy.web.wsgi:app`. CARROTPY_CONFIG names the settings file."""

import os
from pathlib import Path

from carrotpy.config import load_config
from carrotpy.web.app import create_app
from carrotpy.web.health import warm_up
from carrotpy.web.process import tune_for_threads

_path = os.environ.get("CARROTPY_CONFIG")
app = create_app(load_config(Path(_path) if _path else None))
tune_for_threads()
warm_up.start()
