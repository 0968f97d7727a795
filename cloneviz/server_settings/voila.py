"""Settings for `cloneviz app`, found through JUPYTER_CONFIG_PATH.

When a visitor closes the page, Voilà tells the server, which ends their kernel at once. So a
connection that drops without that message probably belongs to a visitor who will come back.
"""

from datetime import UTC, datetime
from typing import Any

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager


class PatientKernelManager(AsyncMappingKernelManager):
    """Counts a kernel's idle time from the moment when its connection dropped.

    Jupyter counts from the kernel's last work. A visitor who had only been listening to the
    lecture for a while would then lose their kernel to the shortest of cuts.
    """

    def notify_disconnect(self, kernel_id: str) -> None:
        super().notify_disconnect(kernel_id)
        if kernel_id in self:
            kernel: Any = self.get_kernel(kernel_id)
            kernel.last_activity = datetime.now(UTC)


c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.VoilaConfiguration.template = "cloneviz"
c.VoilaConfiguration.multi_kernel_manager_class = PatientKernelManager
# A kernel waits this many seconds for its visitor to return. One that is connected never ends.
c.MappingKernelManager.cull_idle_timeout = 30 * 60
c.MappingKernelManager.cull_interval = 60
