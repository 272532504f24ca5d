"""Refusals that have an HTTP status of their own. Any other InputError is a 422."""

from faultcast.core.errors import InputError


class RefusalError(InputError):
    status: int


class ForbiddenError(RefusalError):
    status = 403


class NotFoundError(RefusalError):
    status = 404


class ConflictError(RefusalError):
    status = 409
