"""The errors that are meant for the user to read."""


class UserError(Exception):
    """Bad input. The message is one line that names the cause, and the fix if there is one."""


class Cancelled(Exception):
    """Raised inside a job, by its monitor, once the job has been cancelled."""
