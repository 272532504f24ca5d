"""The settings with the stores that they name."""

from faultcast.datasets.tables.limits import Limits
from faultcast.server.settings import ServerSettings
from faultcast.server.store.database import Database
from faultcast.server.store.model_files import ModelFiles


class Service:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings
        self.limits = Limits(
            settings.max_bytes, settings.max_rows, settings.max_columns, strict=True
        )
        self.database = Database(settings)
        self.files = ModelFiles(settings.models or str(settings.private_folder() / "models"))
