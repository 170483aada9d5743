#include "models/pose/open_networks.h"

#include "core/modules.h"

#ifdef __linux__
#include <dlfcn.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

// OpenVINO binds every network to the first cores, so that videos would take turns on one, and OpenCV does not pass on
// its switch for that. This stands in for the C library's function, and passes over OpenVINO's calls alone.
// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" int sched_setaffinity(pid_t thread, std::size_t size, const cpu_set_t* cores) noexcept {
    if (Dl_info caller{};
        dladdr(__builtin_return_address(0), &caller) != 0 && std::string_view(caller.dli_fname).contains("libopenvino"))
        return 0;
    return static_cast<int>(syscall(SYS_sched_setaffinity, thread, size, cores));
}
#endif

namespace kinelens {

std::unique_ptr<PoseNetworks> openPoseNetworks(const QString& detector, const QString& estimator, int threads) {
    static const auto* const module = loadModule<PoseModule>(KINELENS_MODULE, "kinelensPose", u"the pose networks"_s);
    return module->open(detector.toStdString(), estimator.toStdString(), threads);
}

} // namespace kinelens
