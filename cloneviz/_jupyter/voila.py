"""Settings for `cloneviz app`, found through JUPYTER_CONFIG_PATH."""

c = get_config()  # type: ignore[name-defined]  # noqa: F821
# A kernel ends once its visitor has gone and it has been idle this long. One with a visitor stays.
c.MappingKernelManager.cull_idle_timeout = 45
c.MappingKernelManager.cull_interval = 10
