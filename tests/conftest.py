import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Tests run side by side on small matrices, where threads only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
