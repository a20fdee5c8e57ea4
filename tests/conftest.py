import os

from hypothesis import HealthCheck, settings

# "quick" is the default. CI passes --hypothesis-profile=full, which tries ten times the examples.
for name, count in (("quick", 6), ("full", 60)):
    settings.register_profile(
        name,
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=count,
        suppress_health_check=[HealthCheck.too_slow],
    )
settings.load_profile("quick")

os.environ["MPLBACKEND"] = "agg"
